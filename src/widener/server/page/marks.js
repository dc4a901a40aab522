// A text with its spans marked, and the way back from a selection to offsets.
// Offsets count code points, where JavaScript's strings count UTF-16 units.

import { element, fill } from "./dom.js";
import { review, standIn } from "./review.js";

const STATUSES = { masked: "masked", kept: "kept visible", removed: "not a name", open: "not masked" };
const FINDERS = { model: "the model", pattern: "a pattern", term: "your list of terms", mention: "its other mentions", review: "you" };

export function facts(span) {
  return [
    span.status === "masked" ? `masked as ${standIn(span)}` : STATUSES[span.status],
    span.found_by && `found by ${FINDERS[span.found_by] ?? span.found_by}`,
    span.score !== null && `score ${span.score.toFixed(2)}`,
    span.page && `page ${span.page}`,
  ].filter(Boolean).join(", ");
}

function mark(span) {
  const masked = span.status === "masked";
  const note = span.doubt ? `${facts(span)}: ${span.doubt}` : facts(span);
  const made = element("mark", { className: span.status, tabIndex: 0, role: "button", ariaDescription: note }, element("span", {}, span.text));
  made.classList.toggle(review.colours[span.label], masked);
  made.classList.toggle("doubt", Boolean(span.doubt));
  const label = masked ? standIn(span).slice(1, -1) : span.status === "kept" ? "kept" : "";
  Object.assign(made.dataset, { start: span.start, label, note });
  return made;
}

function pageBreak(number, isEmpty) {
  const made = element("span", { className: "page" });
  made.dataset.page = isEmpty ? `${number}: no text could be read` : number;
  return made;
}

export function marked({ key, text, pages }, spans) {
  const points = /[\ud800-\udfff]/.test(text) && [...text];
  const slice = (start, end) => (points ? points.slice(start, end).join("") : text.slice(start, end));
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

// What is selected of the text in which the selection begins, without space at its ends.
export function selected() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0).cloneRange();
  const node = range?.startContainer;
  const box = (node?.closest ? node : node?.parentElement)?.closest("#sheet .text");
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
