// The box in which a person decides about a span, or about a selection.

import { $, offer, plural } from "./dom.js";
import { facts, selected } from "./marks.js";
import { change, decide, deciding, inTurn, review } from "./review.js";
import { reveal, spanOf, turnTo } from "./sheet.js";

const GAP = 8;
const KEYS = { m: "masked", k: "kept", x: "removed" };
const editor = $("editor");
const placeOf = ({ key, start, end }) => [key, start, end];
const short = (text) => (text.length > 60 ? `${text.slice(0, 60)}…` : text);

// Resolves to the status that was chosen, or to "".
function open({ text, label, doubt, status }, about, everywhere, anchor) {
  $("editor-name").textContent = short(text);
  $("editor-doubt").textContent = doubt ? `Check this: ${doubt}.` : "";
  $("editor-doubt").hidden = !doubt;
  $("editor-facts").textContent = about;
  $("everywhere-count").textContent = everywhere;
  $("everywhere").checked = true;
  offer($("editor-label"), Object.keys(review.colours), label);
  for (const button of editor.querySelectorAll("[value=kept], [value=removed]")) button.hidden = !status;
  editor.returnValue = "";
  editor.showModal();
  const box = anchor.getBoundingClientRect();
  const below = box.bottom + GAP + editor.offsetHeight <= innerHeight;
  editor.style.setProperty("--top", `${Math.max(GAP, below ? box.bottom + GAP : box.top - GAP - editor.offsetHeight)}px`);
  editor.style.setProperty("--left", `${Math.max(GAP, Math.min(box.left, innerWidth - editor.offsetWidth - 3 * GAP))}px`);
  return new Promise((resolve) => editor.addEventListener("close", () => resolve(editor.returnValue), { once: true }));
}

export async function editSpan(span) {
  // That one "Winter" is the season says nothing of Hope Winter.
  const all = review.spans.filter((other) => other.name === span.name);
  const mentions = span.doubt ? all.filter((other) => other.doubt) : all;
  const whole = mentions.length === all.length;
  const spellings = [...new Set(mentions.map((one) => short(one.text)))];
  const reach = `${plural(mentions.length, "mention")} in ${plural(new Set(mentions.map((one) => one.file)).size, "file")}`;
  const also = spellings.length > 1 ? `: ${spellings.slice(0, 8).join(", ")}${spellings.length > 8 ? ", …" : ""}` : "";
  const status = await open(span, facts(span), `Everywhere${whole ? "" : " it is in doubt"} (${reach})${also}`, reveal(span));
  reveal(span); // its mark may have been drawn anew meanwhile
  if (!status) return;
  const [everywhere, label] = [$("everywhere").checked, $("editor-label").value];
  const chosen = everywhere ? mentions : [span];
  const decision = { status, places: chosen.map(placeOf), onward: everywhere && whole ? review.nextKey : null };
  // A doubtful name has not been looked for in its other forms yet.
  if (everywhere && status === "masked" && span.doubt) decision.phrase = span.text;
  if (decision.phrase || label !== span.label) decision.label = label;
  const name = `“${short(span.text)}”`;
  const done = { masked: `Masked ${name} as ${label}`, kept: `Kept ${name} visible`, removed: `Marked ${name} as not a name` };
  decide(`${done[status]}, in ${plural(chosen.length, "place")}`, decision);
}

export async function editSelection() {
  const selection = selected();
  if (!selection) return;
  const { key, start, text, range } = selection;
  if (!(await open({ text, label: $("phrase-label").value }, "not masked", "Everywhere, in all files", range))) return;
  const label = $("editor-label").value;
  const decision = { status: "masked", label, selection: placeOf(selection), phrase: $("everywhere").checked ? text : null };
  getSelection().removeAllRanges();
  inTurn(async () => {
    await change(`Masked “${short(text)}” as ${label}`, deciding(decision));
    turnTo(key, start);
  });
}

editor.addEventListener("keydown", (event) => {
  const status = KEYS[event.key.toLowerCase()];
  if (!status || event.target.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  editor.querySelector(`button[value=${status}]:not([hidden])`)?.click();
});
editor.addEventListener("click", ({ target }) => target === editor && editor.close()); // the backdrop

$("sheet").addEventListener("click", ({ target }) => {
  if (target.closest("mark") && !selected()) editSpan(spanOf(target.closest("mark")));
});
$("sheet").addEventListener("keydown", (event) => {
  if (!event.target.matches("mark") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  editSpan(spanOf(event.target));
});

document.addEventListener("selectionchange", () => ($("mask-selection").hidden = !selected()));
$("mask-selection").addEventListener("pointerdown", (event) => event.preventDefault()); // or the selection would go
$("mask-selection").addEventListener("click", editSelection);
