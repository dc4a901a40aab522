// The side panel: the doubts, the names by status, and the field for one that was missed.

import { $, element, fill, offer, plural } from "./dom.js";
import { editSpan } from "./editor.js";
import { say } from "./messages.js";
import { change, deciding, inTurn, review, standIn } from "./review.js";
import { spanOf, turnTo } from "./sheet.js";

const HEADINGS = { open: "Not masked, but may be names", masked: "Masked", kept: "Kept visible", removed: "Not names" };
const MAX_ROWS = 300; // under one heading; the search reaches the rest

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// The span after the one with the focus, going round.
function nextAmong(spans) {
  const mark = document.activeElement.closest("#sheet mark");
  const after = new Set(review.spans.slice(mark ? review.spans.indexOf(spanOf(mark)) + 1 : 0));
  return spans.find((span) => after.has(span)) ?? spans[0];
}

function row(mentions) {
  const fullest = mentions.reduce((best, span) => (span.text.length > best.text.length ? span : best));
  const masked = fullest.status === "masked";
  const made = element(
    "button",
    { className: mentions.some((span) => span.doubt) ? "doubt" : "" },
    element("span", { dir: "auto" }, fullest.text),
    element("b", { className: masked ? review.colours[fullest.label] : "" }, masked ? standIn(fullest).slice(1, -1) : fullest.label),
    element("small", { ariaLabel: plural(mentions.length, "mention") }, mentions.length),
  );
  made.addEventListener("click", () => editSpan(fullest));
  return made;
}

export function drawNames() {
  const nDoubts = review.spans.filter((span) => span.doubt).length;
  $("doubts").querySelector("h2").textContent = nDoubts ? `${plural(nDoubts, "doubt")} to check` : "No doubts. Read for what was missed.";
  $("doubts").classList.toggle("notice", nDoubts > 0);
  $("next").hidden = !nDoubts;
  offer($("phrase-label"), Object.keys(review.colours));

  const [sought, labels] = [fold($("search").value.trim()), Object.keys(review.colours)];
  const names = [...Map.groupBy(review.spans, (span) => span.name).values()]
    .filter((mentions) => !sought || mentions.some((span) => fold(`${span.text} ${span.label}`).includes(sought)))
    .sort(([a], [b]) => labels.indexOf(a.label) - labels.indexOf(b.label));
  const lists = Object.entries(HEADINGS).flatMap(([status, heading]) => {
    const own = names.filter(([span]) => span.status === status);
    const more = own.length > MAX_ROWS ? [element("small", {}, `${own.length - MAX_ROWS} more: search for them.`)] : [];
    const list = element("div", { role: "group", ariaLabel: heading }, ...own.slice(0, MAX_ROWS).map(row), ...more);
    return own.length ? [element("h2", {}, `${heading} (${own.length})`), list] : [];
  });
  fill($("names"), lists.length ? lists : [element("p", {}, sought ? "No name matches." : "No names were found.")]);
}

export function checkNext() {
  const doubt = nextAmong(review.spans.filter((span) => span.doubt));
  if (doubt) editSpan(doubt);
  else say("No doubts are left.");
}

$("next").addEventListener("click", checkNext);
$("search").addEventListener("input", drawNames);

$("add").addEventListener("submit", (event) => {
  event.preventDefault();
  const [phrase, label] = [$("phrase").value.trim(), $("phrase-label").value];
  if (!phrase) return say("Type the word or name to mask.");
  inTurn(async () => {
    const identify = (span) => [span.key, span.start, span.end, span.label, span.status].join();
    const before = new Set(review.spans.map(identify));
    const after = await change(`Masked “${phrase}” as ${label}`, deciding({ status: "masked", label, phrase }));
    const added = after.filter((span) => span.status === "masked" && !before.has(identify(span)));
    if (!added.length) return say(`Nothing new was masked: “${phrase}” is masked already, or is not in these files.`);
    say(`Masked “${phrase}” as ${label}, in ${plural(added.length, "place")}.`);
    $("phrase").value = "";
    turnTo(added[0].key, added[0].start);
  });
});
