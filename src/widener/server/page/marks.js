// A text with its spans marked, and the way back from a selection to offsets.
// Offsets count code points, where JavaScript's strings count UTF-16 units.

import { element, fill } from "./dom.js";
import { lookOf } from "./review.js";

const STATUSES = { masked: "masked", kept: "kept visible", removed: "not a name", open: "not masked" };
const FINDERS = { model: "the model", pattern: "a pattern", term: "your list of terms", mention: "its other mentions", column: "its column", review: "you" };

const standIn = (span) => span.stand_in || `[${span.label}]`;
export const isInvented = (span) => !standIn(span).startsWith("[");
export const tagOf = (span) => (isInvented(span) ? span.label : standIn(span).slice(1, -1));

export function facts(span) {
  return [
    span.status === "masked" ? `masked as ${standIn(span)}` : STATUSES[span.status],
    span.found_by && `found by ${FINDERS[span.found_by] ?? span.found_by}`,
    span.score !== null && `score ${span.score.toFixed(2)}`,
    span.page && `page ${span.page}`,
    span.reason && `reason: ${span.reason}`,
  ].filter(Boolean).join(", ");
}

// Makes an element stand for a span, to the keyboard and the pointer.
export function standFor(made, span) {
  const note = span.doubt ? `${facts(span)}: ${span.doubt}` : facts(span);
  Object.assign(made, { tabIndex: 0, role: "button", ariaDescription: note });
  made.classList.toggle("doubt", Boolean(span.doubt));
  Object.assign(made.dataset, { key: span.key, start: span.start, note });
  return made;
}

function mark(span) {
  const masked = span.status === "masked";
  const made = element("mark", { className: masked ? `masked ${lookOf(span.label)}` : span.status }, element("span", {}, span.text));
  const label = masked ? tagOf(span) : span.status === "kept" ? "kept" : "";
  Object.assign(made.dataset, { label, released: masked ? standIn(span) : "" });
  return standFor(made, span);
}

function pageBreak(number, isEmpty) {
  const made = element("span", { className: "page" });
  made.dataset.page = isEmpty ? `${number}: no text could be read` : number;
  return made;
}

function slicer(text) {
  const points = /[\ud800-\udfff]/.test(text) && [...text];
  return (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
}

export function marked({ key, text, pages }, spans) {
  const slice = slicer(text);
  const places = [
    ...(pages ?? []).map(([start, end], i) => [start, start, pageBreak(i + 1, start === end)]),
    ...spans.map((span) => [span.start, span.end, mark(span)]),
  ].sort((a, b) => a[0] - b[0]);
  const nodes = [];
  let at = 0;
  for (const [start, end, node] of places) {
    nodes.push(slice(at, start), node);
    at = Math.max(at, end);
  }
  const made = fill(element("div", { className: "text", dir: "auto" }), [...nodes, slice(at)]);
  made.dataset.key = key;
  return made;
}

// What stands before a span in its sentence, the span, and what follows it there.
export function sentenceOf(text, { start, end }) {
  const slice = slicer(text);
  const [before, after] = [slice(Math.max(start - 90, 0), start), slice(end, end + 90)];
  const opening = before.split(/(?<=\p{Ll}{3}[.!?])\s+|\n\s*\n/u).at(-1);
  const closing = after.split(/(?<=\p{Ll}{3}[.!?]|^[.!?])\s+|\n\s*\n/u)[0];
  const isCut = (part) => [...part].length === 90;
  return [isCut(opening) ? `…${opening}` : opening, slice(start, end), isCut(closing) ? `${closing}…` : closing];
}

// A DOM range over a span of a drawn text.
export function rangeOf(box, start, end) {
  const [range, walker] = [new Range(), document.createTreeWalker(box, NodeFilter.SHOW_TEXT)];
  for (let at = 0; walker.nextNode() && at < end; ) {
    const points = [...walker.currentNode.data];
    const offset = (place) => points.slice(0, place - at).join("").length;
    if (at <= start && start < at + points.length) range.setStart(walker.currentNode, offset(start));
    if (end <= at + points.length) range.setEnd(walker.currentNode, offset(end));
    at += points.length;
  }
  return range;
}

// What is selected of the text in which the selection begins, without space at its ends.
export function selected() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0).cloneRange();
  const node = range?.startContainer;
  const box = (node?.closest ? node : node?.parentElement)?.closest("article .text");
  if (!box) return null;
  if (!box.contains(range.endContainer)) range.setEnd(box, box.childNodes.length);
  const before = new Range();
  before.setStart(box, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const raw = range.toString();
  const text = raw.trim();
  const start = [...before.toString()].length + raw.length - raw.trimStart().length;
  return text ? { key: Number(box.dataset.key), start, end: start + [...text].length, text, range } : null;
}
