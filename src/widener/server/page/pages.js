// A file's pages and pictures as they will be released, on which a person draws boxes.

import { $, element, fill } from "./dom.js";
import { standFor } from "./marks.js";
import { inTurn, review, take } from "./review.js";
import { ask } from "./server.js";
import { spanOf } from "./sheet.js";

const LEAST_DRAG = 4; // pixels. Less is a click.

let file = null;
let figures = []; // each with its `page`, its `node`, and the step at which it was painted

function show(arePages) {
  $("pages").hidden = !arePages;
  $("sheet").hidden = arePages;
  $("as-pages").ariaPressed = arePages;
  $("as-text").ariaPressed = !arePages;
}

function place(made, [left, top, right, bottom]) {
  const percent = (share) => `${100 * share}%`;
  Object.assign(made.style, { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) });
  return made;
}

const draw = (page, action, area) => take({ kind: "draw", file, page: page.id, title: page.title, action, area });

function control(page, className, text, action, area) {
  const button = element("button", {}, text);
  button.addEventListener("click", () => draw(page, action, area));
  return place(element("div", { className: `area ${className}` }, button), area);
}

function mask([area, key, start]) {
  const span = spanOf({ dataset: { key, start } });
  return span ? [place(standFor(element("mark", { className: "area", ariaLabel: span.text }), span), area)] : [];
}

function paint(figure) {
  if (!figure.isNear || figure.isWaiting || figure.step === review.nSteps) return;
  figure.isWaiting = true;
  inTurn(async () => {
    figure.isWaiting = false;
    if (!figure.isNear || !figures.includes(figure)) return;
    figure.step = review.nSteps;
    const { page, node } = figure;
    const { image, masks, removed, boxes, given_back: givenBack } = await ask("painted", { file, page: page.id });
    const picture = element("img", { src: image, alt: `${page.title}, as it will be released`, draggable: false });
    await picture.decode();
    fill(node, [
      picture,
      ...removed.map((area) => control(page, "removed", "Give back", "give", area)),
      ...givenBack.map((area) => control(page, "given", "Remove again", "remove", area)),
      ...masks.flatMap(mask),
      ...boxes.map((area) => control(page, "drawn", "Take the box away", "unbox", area)),
    ]);
  });
}

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    const figure = figures.find(({ node }) => node === target);
    if (figure) paint(Object.assign(figure, { isNear: isIntersecting }));
  }
}, { rootMargin: "300px" });

function drag({ page, node }, first) {
  const isFinger = first.pointerType === "touch" && !$("drawing").checked; // which scrolls
  if (first.button || isFinger || !first.target.closest(".paper:has(img)") || first.target.closest("button")) return;
  const band = element("div", { className: "area band" });
  const areaTo = (last) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    const shares = (ends, from, size) => ends.map((at) => Math.min(Math.max((at - from) / size, 0), 1)).sort((a, b) => a - b);
    const [xs, ys] = [shares([first.pageX, last.pageX], left + scrollX, width), shares([first.pageY, last.pageY], top + scrollY, height)];
    return [xs[0], ys[0], xs[1], ys[1]];
  };
  const isBox = (last) => Math.min(Math.abs(last.pageX - first.pageX), Math.abs(last.pageY - first.pageY)) >= LEAST_DRAG;
  const ending = new AbortController();
  const on = (type, handle) => addEventListener(type, handle, { signal: ending.signal });
  on("pointermove", (last) => isBox(last) && node.append(place(band, areaTo(last))));
  on("pointercancel", () => (ending.abort(), band.remove()));
  on("pointerup", (last) => {
    ending.abort();
    if (isBox(last)) draw(page, "box", areaTo(last));
    else band.remove();
  });
}

function list(pages) {
  figures = pages.map((page) => ({ page, node: element("div", { className: "paper" }) }));
  fill($("papers"), figures.map((figure) => {
    const cover = element("button", {}, "Cover all of it");
    cover.addEventListener("click", () => draw(figure.page, "box", [0, 0, 1, 1]));
    figure.node.addEventListener("pointerdown", (event) => drag(figure, event));
    watcher.observe(figure.node);
    return element("figure", {}, element("figcaption", {}, figure.page.title, cover), figure.node);
  }));
  const arePages = pages.some((page) => page.number);
  $("as-pages").textContent = `${arePages ? "Pages" : "Pictures"} (${pages.length})`;
  $("views").hidden = !pages.length;
  // An attachment's pages would hide the message, and a name that is being checked its sentence.
  const isBusyInText = $("editor").open || !getSelection().isCollapsed;
  show(pages.some((page) => page.number && page.is_own) && !isBusyInText);
}

export function drawPages() {
  const { id = null, may_have_pages: mayHavePages } = review.view.sheet ?? {};
  if (id === file) return figures.forEach(paint);
  file = id;
  watcher.disconnect();
  list([]);
  if (mayHavePages) {
    inTurn(async () => {
      const pages = file === id && (await ask("pages", { file }));
      if (pages && file === id) list(pages);
    });
  }
}

$("as-pages").addEventListener("click", () => show(true));
$("as-text").addEventListener("click", () => show(false));
$("sheet").addEventListener("wanted", () => show(false));
