// Cells drawn as their table, with a choice for each column.

import { element, fill } from "./dom.js";
import { review, take } from "./review.js";

function chooser({ heading, label, by }) {
  const own = by === "user" ? label : "";
  const options = [
    new Option(label && !own ? `Read as ${label}` : "Cell by cell", ""),
    new Option("Keep visible", "keep"),
    ...review.view.labels.map((one) => new Option(`Mask as ${one.label}`, one.label)),
  ];
  const made = element("select", { ariaLabel: `The column ${heading}` }, ...options);
  made.value = own;
  made.addEventListener("change", () => take({ kind: "column", heading, label: made.value || null }));
  return made;
}

// `cells` are the texts of one table, and `draw` gives a text's element.
export function table(cells, draw) {
  const [name] = cells[0].column;
  const identify = (number, heading) => `${number} ${heading}`;
  const byColumn = (own) => Map.groupBy(own, ({ column }) => identify(column[1], column[2]));
  const used = byColumn(cells);
  const columns = review.view.sheet.columns.filter((one) => one.table === name && used.has(identify(one.number, one.heading)));
  const row = (own, make) => {
    const placed = byColumn(own);
    return element("tr", {}, ...columns.map((one) => make(one, (placed.get(identify(one.number, one.heading)) ?? []).map(draw))));
  };
  const { true: headings = [], false: rest = [] } = Object.groupBy(cells, (cell) => cell.role === "heading");
  const head = row(headings, (column, texts) =>
    element("th", { scope: "col" }, ...(texts.length ? texts : [element("div", {}, column.heading)]), column.heading && chooser(column)),
  );
  const rows = [...Map.groupBy(rest, (cell) => cell.row).values()].map((own) => row(own, (_, texts) => element("td", {}, ...texts)));
  return element("div", { className: "table" }, element("table", {}, element("thead", {}, head), fill(element("tbody"), rows)));
}
