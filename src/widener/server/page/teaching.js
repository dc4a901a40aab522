// Examples of one's own labels, a passage at a time, and training on them.

import { $, plural } from "./dom.js";
import { rangeOf } from "./marks.js";
import { complain, say } from "./messages.js";
import { inTurn, refresh, review, take } from "./review.js";
import { ask, isStored } from "./server.js";
import { textOf, visit } from "./sheet.js";

const QUOTED = 4; // words from each end of a passage

let shown = null; // the place of the passage that is to be accepted
let isTraining = false;

function shownRange() {
  const box = shown && $("sheet").querySelector(`.text[data-key="${shown[0]}"]`);
  return box && rangeOf(box, shown[1], shown[2]);
}

function quoted([key, start, end]) {
  const words = [...textOf(key).text].slice(start, end).join("").split(/\s+/);
  return `“${(words.length > 2 * QUOTED ? [...words.slice(0, QUOTED), "…", ...words.slice(-QUOTED)] : words).join(" ")}”`;
}

export function drawTeaching() {
  const { passages = 0, labels = {} } = review.view.examples ?? {};
  const counts = Object.entries(labels);
  $("teaching").hidden = !isStored || !counts.length;
  $("n-examples").textContent = `${plural(passages, "passage")} accepted, with ${counts.map(([label, n]) => `${n} ${label}`).join(", ")}.`;
  const range = shownRange();
  if (range) CSS.highlights?.set("passage", new Highlight(range));
  else CSS.highlights?.delete("passage");
  $("passage").textContent = range ? `Mark every ${Object.keys(labels).join(" and ")} in ${quoted(shown)}` : "";
  $("passage").hidden = $("accept").hidden = !range;
  $("uncertain").hidden = Boolean(range);
  $("train").ariaDisabled = isTraining || !counts.some(([, n]) => n);
}

async function showNext() {
  shown = await inTurn(() => ask("uncertain"));
  if (shown === null) say("Every passage is accepted.");
  if (shown) await visit(shown);
  drawTeaching();
  const range = shownRange();
  if (!range) return;
  $("sheet").dispatchEvent(new Event("wanted"));
  range.startContainer.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
  $("accept").focus({ preventScroll: true });
}

export async function acceptAndGoOn() {
  if ($("teaching").hidden) return;
  const place = shownRange() && shown;
  shown = null; // a second press must not accept it again
  if (!place || (await take({ kind: "example", place }))) await showNext();
}

async function follow(route) {
  const { share, model, notes = [] } = (await inTurn(() => ask(route))) ?? {};
  isTraining = share !== undefined;
  Object.assign($("trained"), { hidden: !isTraining, value: share ?? 0 });
  drawTeaching();
  notes.forEach(complain);
  if (isTraining) setTimeout(follow, 1000, "training");
  if (!model) return;
  say("Reading the case with the new model…");
  await inTurn(() => refresh());
  await showNext();
  say(`Trained ${model}, which now finds the names in this case.`);
}

$("uncertain").addEventListener("click", showNext);
$("accept").addEventListener("click", acceptAndGoOn);
$("train").addEventListener("click", () => {
  if (isTraining) return;
  isTraining = true;
  say("Training. You can go on meanwhile.");
  follow("train");
});
// A run may have begun before the page was loaded.
export const followTraining = () => follow("training");
