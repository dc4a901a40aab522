// The file that is open.

import { $, element, fill } from "./dom.js";
import { marked, rangeOf } from "./marks.js";
import { inTurn, openFile, refresh, review, spansOf, turnTo } from "./review.js";
import { table } from "./tables.js";

let drawn = new Map(); // each text's element, with what it shows: a long table is slow to redraw
let layout = "";

const texts = () => review.view.sheet?.texts ?? [];
export const textOf = (key) => texts().find((text) => text.key === key);

export function spanOf({ dataset }) {
  const text = textOf(Number(dataset.key));
  return text && spansOf(text).find((span) => span.start === Number(dataset.start));
}

// Puts the focus on a span's mark, and gives that.
export function reveal({ key, start }) {
  const marks = [...document.querySelectorAll(`article [data-key="${key}"][data-start="${start}"]`)];
  if (!marks.some((one) => one.checkVisibility())) $("sheet").dispatchEvent(new Event("wanted"));
  const mark = marks.find((one) => one.checkVisibility());
  (mark ?? $("sheet")).focus({ preventScroll: !mark });
  return mark ?? $("sheet");
}

// Opens the file that has a place. Resolves to the span there, if there is one.
export async function visit(place) {
  const [key, start, end] = place;
  if (!textOf(key)) await inTurn(() => refresh({ place }));
  return textOf(key) && spansOf(textOf(key)).find((span) => span.start < end && span.end > start);
}

export async function highlight(place) {
  await visit(place);
  $("sheet").dispatchEvent(new Event("wanted"));
  const box = drawn.get(place[0])?.node;
  if (!box) return;
  const range = rangeOf(box, place[1], place[2]);
  getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  box.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
}

const nodeOf = (text) => drawn.get(text.key).node;

// Neighbouring cells of one table go together, and any other text stands alone.
function blocks(own) {
  const runs = [];
  for (const text of own) {
    if (text.column && runs.at(-1)?.[0].column?.[0] === text.column[0]) runs.at(-1).push(text);
    else runs.push([text]);
  }
  const titleOf = ([text]) => String(text.column ? text.column[0] : text.row ? text.source : text.id ?? "").replace(openFile().name, "").replace(/^[/#](?!\d)/, "");
  return runs.flatMap((run, i) => {
    const [text] = run;
    const isNew = text.role !== "name" && titleOf(run) && (!i || titleOf(run) !== titleOf(runs[i - 1]));
    const heading = isNew ? [element("h3", {}, titleOf(run))] : [];
    if (text.column) return [...heading, table(run, nodeOf)];
    return [...heading, text.role === "name" ? element("div", { className: "named" }, element("small", {}, "Attachment"), nodeOf(text)) : nodeOf(text)];
  });
}

function drawName(own) {
  const { released, extension } = review.view.sheet ?? {};
  const path = own.flatMap((text, i) => [nodeOf(text), i < own.length - 1 ? "/" : extension]);
  fill($("name"), own.length ? [element("small", {}, "File name"), element("div", {}, ...path)] : []);
  $("released").textContent = released ?? "";
}

export function drawSheet() {
  const { sheet, labels } = review.view;
  const notes = sheet?.notes ?? [];
  fill($("notes"), notes.map((note) => element("li", {}, note))).hidden = !notes.length;
  $("parts").hidden = !(sheet?.parts > 1);
  $("part").textContent = sheet && `Part ${sheet.part + 1} of ${sheet.parts}`;
  $("earlier").ariaDisabled = !sheet?.part;
  $("later").ariaDisabled = sheet?.part + 1 === sheet?.parts;

  const focused = document.activeElement.closest("article mark")?.dataset;
  const before = drawn;
  drawn = new Map(texts().map((text) => {
    const spans = spansOf(text);
    const shows = JSON.stringify(spans);
    return [text.key, before.get(text.key)?.shows === shows ? before.get(text.key) : { shows, node: marked(text, spans) }];
  }));
  const wanted = JSON.stringify([[...drawn.keys()], sheet?.columns, sheet?.released, labels.length]);
  if (wanted !== layout) {
    const nOwn = texts().findIndex((text) => text.role !== "name" || text.source !== openFile().name);
    const chooser = document.activeElement.closest("#sheet select")?.ariaLabel;
    drawName(nOwn < 0 ? texts() : texts().slice(0, nOwn));
    fill($("sheet"), blocks(nOwn < 0 ? [] : texts().slice(nOwn)));
    [...$("sheet").querySelectorAll("select")].find((one) => one.ariaLabel === chooser)?.focus();
  } else for (const [key, { node }] of drawn) if (before.get(key).node !== node) before.get(key).node.replaceWith(node);
  layout = wanted;
  if (focused && textOf(Number(focused.key)) && document.activeElement === document.body) reveal(focused);
}

$("skip").addEventListener("click", () => $("sheet").focus()); // a link would replace the address's token
$("preview").addEventListener("change", ({ target }) => document.querySelector("article").classList.toggle("preview", target.checked));
for (const [id, step] of [["earlier", -1], ["later", 1]]) {
  $(id).addEventListener("click", async () => {
    if ($(id).ariaDisabled === "true") return;
    await turnTo({ part: review.look.part + step });
    $("reading").scrollIntoView();
  });
}
