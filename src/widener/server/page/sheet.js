// The list of files, and the one that is open.

import { $, element, fill } from "./dom.js";
import { marked } from "./marks.js";
import { review } from "./review.js";

let openKey = null; // of any text in the open file
let wanted = null; // the place that should have the focus after the next drawing
let drawn = new Map(); // each text's element, with what it shows: a long table is slow to redraw

export const openFile = () => review.state.files.find((file) => file.texts.some((text) => text.key === openKey)) ?? review.state.files[0];

// Opens the file with that text, and at the next drawing puts the focus on the mark at `start`.
export function turnTo(key, start) {
  openKey = key;
  wanted = { key, start };
}

export function reveal({ key, start }) {
  turnTo(key, start);
  drawSheet();
  return document.activeElement;
}

export function spanOf(mark) {
  const [key, start] = [mark.closest(".text").dataset.key, mark.dataset.start].map(Number);
  return review.spans.find((span) => span.key === key && span.start === start);
}

function tab(file, spans = []) {
  const nDoubts = spans.filter((span) => span.doubt).length;
  const made = element("button", { ariaCurrent: file === openFile(), title: file.name }, element("span", {}, file.name));
  if (nDoubts) made.append(element("b", { className: "badge", ariaLabel: `${nDoubts} to check` }, nDoubts));
  else if (file.notes.length) made.append(element("b", { className: "badge", ariaLabel: "with a warning" }, "!"));
  made.addEventListener("click", () => {
    openKey = file.texts[0].key;
    drawSheet();
    $("files").querySelector("[aria-current=true]").focus();
  });
  return made;
}

function part(text, spans, heading) {
  const shows = JSON.stringify([review.state.numbered, spans], (name, value) => (name === "file" ? undefined : value));
  if (drawn.get(text.key)?.shows === shows) return drawn.get(text.key);
  const node = element("div", { className: "part" });
  if (heading) node.append(element("h3", {}, heading));
  const field = text.role === "name" ? "File name" : text.heading;
  if (field) node.append(element("small", {}, field));
  node.append(marked(text, spans));
  return { shows, node };
}

export function drawSheet() {
  const [file, byFile] = [openFile(), Map.groupBy(review.spans, (span) => span.file)];
  fill($("files"), review.state.files.map((one) => tab(one, byFile.get(one))));
  fill($("notes"), (file?.notes ?? []).map((note) => element("li", {}, note))).hidden = !file?.notes.length;

  const focused = document.activeElement.closest("#sheet mark");
  wanted ??= focused && { key: focused.closest(".text").dataset.key, start: focused.dataset.start };
  const byText = Map.groupBy(byFile.get(file) ?? [], (span) => span.key);
  const texts = file?.texts ?? [];
  const nIds = new Set(texts.filter((text) => !text.hint).map((text) => text.id)).size;
  const heading = (text, i) => nIds > 1 && text.id !== texts[i - 1]?.id && String(text.id ?? "");
  const before = drawn;
  drawn = new Map(texts.map((text, i) => [text.key, part(text, byText.get(text.key) ?? [], heading(text, i))]));
  if (!before.has(texts[0]?.key)) fill($("sheet"), [...drawn.values()].map(({ node }) => node));
  else for (const [key, { node }] of drawn) if (before.get(key).node !== node) before.get(key).node.replaceWith(node);

  const mark = wanted && drawn.get(Number(wanted.key))?.node.querySelector(`mark[data-start="${wanted.start}"]`);
  if (mark) mark.focus();
  else if (wanted) $("sheet").focus({ preventScroll: true });
  wanted = null;
}

$("preview").addEventListener("change", ({ target }) => $("sheet").classList.toggle("preview", target.checked));
