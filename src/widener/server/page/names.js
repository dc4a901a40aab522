// The side panel's names and search, and the field for a name that was missed.

import { $, element, fill, offer, plural } from "./dom.js";
import { editSpan } from "./editor.js";
import { isInvented, tagOf } from "./marks.js";
import { say } from "./messages.js";
import { inTurn, lookOf, refresh, review, take } from "./review.js";
import { highlight, reveal, visit } from "./sheet.js";

const HEADINGS = { open: "Not masked, but may be names", masked: "Masked", kept: "Kept visible", removed: "Not names" };

function row(name) {
  const masked = name.status === "masked";
  const made = element(
    "button",
    { className: name.doubt ? "doubt" : "" },
    element("span", { dir: "auto" }, name.text, masked && isInvented(name) ? element("small", {}, ` → ${name.stand_in}`) : ""),
    element("b", { className: masked ? lookOf(name.label) : "" }, masked ? tagOf(name) : name.label),
    element("small", { ariaLabel: plural(name.n, "mention") }, name.n),
  );
  made.addEventListener("click", async () => {
    const span = await visit(name.place);
    if (span) editSpan(span);
  });
  return made;
}

function hit({ file, place, around: [before, found, after] }) {
  const { name } = review.view.files.find((one) => one.id === file);
  const made = element("button", { className: "hit" }, element("small", {}, name), element("div", {}, before, element("b", {}, found), after));
  made.addEventListener("click", () => highlight(place));
  return made;
}

const list = (heading, count, rows) => [element("h2", {}, `${heading} (${count})`), element("div", { role: "group", ariaLabel: heading }, ...rows)];

let listed = null;

export function drawNames() {
  if (listed === review.view) return;
  const { names, hits, labels } = (listed = review.view);
  offer($("phrase-label"), labels.map((one) => one.label));
  const lists = Object.entries(HEADINGS).flatMap(([status, heading]) => {
    const own = names.filter((name) => name.status === status);
    const more = own[0]?.of > own.length ? [element("small", {}, `${(own[0].of - own.length).toLocaleString("en")} more: search for them.`)] : [];
    return own.length ? list(heading, own[0].of.toLocaleString("en"), [...own.map(row), ...more]) : [];
  });
  if (hits.length) lists.push(...list("In the texts", hits.length < 50 ? hits.length : "the first 50", hits.map(hit)));
  fill($("names"), lists.length ? lists : [element("p", {}, review.look.sought ? "Nothing matches." : "No names were found.")]);
}

let isSearching = false;
$("search").addEventListener("input", () => {
  if (isSearching) return; // the search that waits will take what is typed by then
  isSearching = true;
  inTurn(() => {
    isSearching = false;
    review.look.sought = $("search").value.trim();
    return refresh();
  });
});

$("add").addEventListener("submit", async (event) => {
  event.preventDefault();
  const [phrase, label] = [$("phrase").value.trim(), $("phrase-label").value];
  if (!phrase) return say("Type the word or name to mask.");
  $("phrase").value = "";
  const said = await take({ kind: "mask", label, phrase });
  if (!said?.startsWith("Masked")) $("phrase").value ||= phrase;
  else if (document.activeElement.closest("#add") && !$("phrase").value) {
    const marks = [...document.querySelectorAll("article mark.masked")];
    reveal(marks.find((mark) => mark.textContent.toLowerCase() === phrase.toLowerCase())?.dataset ?? {});
  }
});
