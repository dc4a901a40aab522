// The box in which a person decides about a span, or about a selection.

import { $, element, fill, offer, plural } from "./dom.js";
import { facts, selected, sentenceOf, tagOf } from "./marks.js";
import { say } from "./messages.js";
import { inTurn, placeOf, review, take } from "./review.js";
import { ask } from "./server.js";
import { reveal, spanOf, textOf } from "./sheet.js";

const GAP = 8;
const KEYS = { m: "masked", k: "kept", x: "removed" };
const editor = $("editor");
const short = (text) => (text.length > 60 ? `${text.slice(0, 60)}…` : text);

let editing = null;
let others = new Map(); // the names that it may be joined with, by how they are offered

function position(anchor) {
  if (matchMedia("(max-width: 40rem)").matches) { // the box is at the foot, so the word goes above it
    return scrollBy(0, anchor.getBoundingClientRect().top - (innerHeight - editor.offsetHeight) / 2);
  }
  const box = anchor.getBoundingClientRect();
  const below = box.bottom + GAP + editor.offsetHeight <= innerHeight;
  const top = below ? box.bottom + GAP : box.top - GAP - editor.offsetHeight;
  const isBeside = top < GAP && box.right + editor.offsetWidth + 4 * GAP < innerWidth;
  const left = top >= GAP ? box.left : isBeside ? box.right + GAP : box.left - editor.offsetWidth - GAP;
  editor.style.setProperty("--top", `${Math.max(GAP, top)}px`);
  editor.style.setProperty("--left", `${Math.max(GAP, Math.min(left, innerWidth - editor.offsetWidth - 3 * GAP))}px`);
}

// Resolves to the button that was chosen, or to "".
function open(span, about, everywhere, anchor) {
  const [before, own, after] = sentenceOf(textOf(span.key).text, span);
  editing = { span, anchor };
  $("editor-name").textContent = short(span.text);
  fill($("editor-sentence"), [before, element("b", {}, short(own)), after]).hidden = !(before + after).trim();
  $("editor-doubt").textContent = span.doubt ? `Check this: ${span.doubt}.` : "";
  $("editor-doubt").hidden = !span.doubt;
  $("editor-facts").textContent = about;
  $("everywhere-count").textContent = everywhere;
  $("everywhere").checked = true;
  $("reason").value = span.reason ?? "";
  $("other").value = "";
  $("more").open = false;
  $("sameness").hidden = span.status !== "masked";
  offer($("editor-label"), review.view.labels.map((one) => one.label), span.label);
  for (const button of editor.querySelectorAll("[value=kept], [value=removed]")) button.hidden = !span.status;
  editor.returnValue = "";
  editor.showModal();
  position(anchor);
  return new Promise((resolve) => editor.addEventListener("close", () => resolve(editor.returnValue), { once: true }));
}

async function tellReach(span, where) {
  const { places, n_files: nFiles, spellings, has_other_forms: hasOtherForms } = await ask("reach", { place: placeOf(span) });
  if (editing.span !== span || !editor.open) return;
  const also = spellings.length > 1 ? `: ${spellings.slice(0, 8).map(short).join(", ")}${spellings.length > 8 ? ", …" : ""}` : "";
  const forms = hasOtherForms ? ". Mask also takes its shorter forms" : "";
  $("everywhere-count").textContent = `${where} (${plural(places, "mention")} in ${plural(nFiles, "file")})${also}${forms}`;
  position(reveal(span));
}

export async function editSpan(span) {
  if (editor.open) return;
  const where = span.doubt ? "Everywhere it is in doubt" : "Everywhere";
  const chosen = open(span, facts(span), where, reveal(span));
  inTurn(() => editor.open && editing.span === span && tellReach(span, where));
  const status = await chosen;
  reveal(span); // its mark may have been drawn anew meanwhile
  const [place, everywhere, reason] = [placeOf(span), $("everywhere").checked, $("reason").value.trim()];
  if (status === "part") take({ kind: "part", place, everywhere });
  else if (status === "join" && !others.has($("other").value)) say("Nothing was joined: choose a name from the list.");
  else if (status === "join") take({ kind: "join", place, other: others.get($("other").value) });
  else if (status) {
    const step = { kind: "settle", place, status, everywhere, label: $("editor-label").value };
    take({ ...step, reason: reason === (span.reason ?? "") ? null : reason }, { about: span });
  }
}

export async function editSelection() {
  const selection = selected();
  if (!selection || editor.open) return;
  const span = { ...selection, label: $("phrase-label").value };
  if (!(await open(span, "not masked", "Everywhere, in all files", selection.range))) return;
  const phrase = $("everywhere").checked ? span.text : null;
  getSelection().removeAllRanges();
  await take({ kind: "mask", label: $("editor-label").value, selection: placeOf(span), phrase, reason: $("reason").value.trim() || null });
  if (textOf(span.key) && !editor.open) reveal(span);
}

function offerOthers() {
  const sought = $("other").value;
  if (others.has(sought)) return;
  inTurn(async () => {
    if ($("other").value !== sought) return;
    const names = (await ask("names", { sought })).filter((name) => name.status === "masked");
    if (others.has($("other").value)) return;
    others = new Map(names.map((name) => [`${name.text.replace(/\s+/g, " ")} (${tagOf(name)})`, name.place]));
    fill($("others"), [...others.keys()].map((name) => new Option(name)));
  });
}

$("other").addEventListener("input", offerOthers);
$("more").addEventListener("toggle", () => {
  if (!editor.open) return;
  if ($("more").open) offerOthers();
  position(editing.span.status ? reveal(editing.span) : editing.anchor);
});

editor.addEventListener("keydown", (event) => {
  const isJoining = event.key === "Enter" && event.target === $("other");
  const status = isJoining ? "join" : KEYS[event.key.toLowerCase()];
  const isTyping = !isJoining && event.target.matches("select, input:not([type=checkbox])");
  if (!status || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  editor.querySelector(`button[value=${status}]:not([hidden])`)?.click();
});
editor.addEventListener("click", ({ target }) => target === editor && editor.close()); // the backdrop

const article = document.querySelector("article");
article.addEventListener("click", ({ target }) => {
  const mark = target.closest("[data-start]");
  if (mark && !selected()) editSpan(spanOf(mark));
});
article.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-start]") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  editSpan(spanOf(event.target));
});

document.addEventListener("selectionchange", () => ($("mask-selection").hidden = !selected()));
$("mask-selection").addEventListener("pointerdown", (event) => event.preventDefault()); // or the selection would go
$("mask-selection").addEventListener("click", editSelection);
