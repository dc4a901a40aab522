// What is masked and how: the policy, the labels, the confidence and the stand-ins.

import { $, element, fill, offer } from "./dom.js";
import { isBusy, review, take } from "./review.js";

const choose = (choice) => take({ kind: "choose", ...choice });
const showLeast = () => ($("least-shown").value = $("least").valueAsNumber.toFixed(2));

function box({ label, look, n, ticked }) {
  const input = element("input", { type: "checkbox", value: label, checked: ticked });
  input.addEventListener("change", () => choose({ ticked: { [label]: input.checked } }));
  return element("label", { className: look }, input, ` ${label} ${n.toLocaleString("en")}`);
}

export function drawOptions() {
  if (isBusy()) return; // a choice that is on its way stays as it was made
  const { labels, policy, least, style } = review.view;
  const focused = $("labels").querySelector(":focus")?.value;
  fill($("labels"), labels.filter((one) => one.n).map(box));
  [...$("labels").querySelectorAll("input")].find((input) => input.value === focused)?.focus();
  offer($("parent"), labels.map((one) => one.label), $("parent").value, "Nothing");
  $("policy").value = policy;
  $("style").value = style;
  $("least").value = least;
  showLeast();
}

$("policy").addEventListener("change", ({ target }) => choose({ base: target.value }));
$("style").addEventListener("change", ({ target }) => choose({ style: target.value }));
$("least").addEventListener("input", showLeast);
$("least").addEventListener("change", ({ target }) => choose({ least: target.valueAsNumber }));

$("new-label").addEventListener("submit", async (event) => {
  event.preventDefault();
  const said = await take({ kind: "label", label: $("label-name").value, parent: $("parent").value || null });
  if (!said) return;
  $("label-name").value = "";
  $("phrase-label").value = said.split(" ").at(-1);
});
