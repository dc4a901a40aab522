// The pictures: how often over time, and who wrote to whom.

const DAY = 86_400_000;
const MOST_BARS = 62;
const [MOST_NODES, MOST_ARROWS] = [22, 36];
const [WIDTH, HEIGHT, RADIUS] = [820, 440, 180];
const LONGEST_LABEL = 26;

// Every day, month or year from the first date to the last, so that a silence shows.
function periods(dates) {
  const [first, last] = [dates[0], dates.at(-1)].map((date) => new Date(date));
  const run = (n, nth) => Array.from({ length: n + 1 }, (_, i) => nth(i));
  const [year, month] = [first.getUTCFullYear(), first.getUTCMonth()];
  const [nDays, nYears] = [(last - first) / DAY, last.getUTCFullYear() - year];
  const nMonths = 12 * nYears + last.getUTCMonth() - month;
  if (nDays < MOST_BARS) return run(nDays, (i) => new Date(+first + i * DAY).toISOString().slice(0, 10));
  if (nMonths < MOST_BARS) return run(nMonths, (i) => `${String(year + Math.floor((month + i) / 12)).padStart(4, "0")}-${String(((month + i) % 12) + 1).padStart(2, "0")}`);
  // One wrong clock should not leave the other years a sliver.
  return nYears < MOST_BARS ? run(nYears, (i) => String(year + i).padStart(4, "0")) : [...new Set(dates.map((date) => date.slice(0, 4)))];
}

function periodName(period) {
  const parts = { year: "numeric", month: period.length > 4 ? "short" : undefined, day: period.length > 7 ? "numeric" : undefined };
  const date = new Date(period);
  return isNaN(date) ? period : date.toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
}

// `dates` has one for each thing that is counted. A bar opens `view` for its period.
function timeline(dates, noun, view) {
  const known = dates.filter(Boolean).sort();
  if (!known.length) return [];
  const all = periods(known);
  const counts = Map.groupBy(known, (date) => date.slice(0, all[0].length));
  const most = Math.max(...[...counts.values()].map((own) => own.length));
  const bars = all.map((when) => {
    const n = counts.get(when)?.length;
    if (!n) return make("span", {});
    const title = `${periodName(when)}: ${counted(n, noun)}`;
    const bar = make("span", {});
    bar.style.height = `${(100 * n) / most}%`;
    const ariaCurrent = when === view.when ? "true" : null;
    return make("a", { href: link({ ...view, when }), title, ariaLabel: title, ariaCurrent, tabIndex: when === all[0] ? 0 : -1 }, bar);
  });
  const chart = make("div", { className: "bars" }, ...bars);
  rove(chart, "ArrowLeft", "ArrowRight");
  const ends = [...new Set([all[0], all.at(-1)])].map((one) => make("small", {}, periodName(one)));
  const undated = dates.length - known.length;
  const whole = make("div", { id: "timeline" }, chart, make("div", { className: "ends" }, ...ends));
  whole.style.maxWidth = `${Math.max(all.length * 3, 12)}rem`;
  return [heading("Over time"), whole, note(`The tallest bar is ${counted(most, noun)}.`, undated ? ` ${number(undated)} more ${undated === 1 ? "has" : "have"} no date.` : "")];
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const pairText = ({ from, to, n }) => `${from.name} wrote to ${to.name}: ${counted(n, "message")}`;

// The busiest pairs on a ring, around the `centre` if there is one. The list below it has the keyboard.
function network(pairs, centre, linkTo, current) {
  const ring = new Set();
  let n = 0;
  const shown = pairs.filter(({ from, to }) => {
    const fresh = [from, to].filter((name) => name !== centre && !ring.has(name));
    if (from === to || ring.size + fresh.length > MOST_NODES || ++n > MOST_ARROWS) return false;
    for (const name of fresh) ring.add(name);
    return true;
  });
  if (!shown.length) return [];
  const places = new Map(centre ? [[centre, [0, 0]]] : []);
  const nRows = Math.ceil(ring.size / 2);
  [...ring].forEach((name, i) => { // left and right by turns, from the middle out, and evenly apart for their labels
    const row = Math.floor(i / 2);
    const y = ((row % 2 ? -(row + 1) : row) / 2 + (nRows % 2 ? 0 : 0.5)) * Math.min(70, (2 * RADIUS) / nRows);
    places.set(name, [(i % 2 ? 1 : -1) * Math.sqrt(RADIUS ** 2 - 0.8 * y * y), y]);
  });
  const arrows = shown.toReversed().map((pair) => {
    const [[x1, y1], [x2, y2]] = [places.get(pair.from), places.get(pair.to)];
    const [dx, dy] = [x2 - x1, y2 - y1];
    const pull = !centre && x1 * x2 > 0 ? 0.55 : 1; // neighbours are joined inside the ring
    const [cx, cy] = [((x1 + x2) / 2) * pull - dy * 0.09, (y1 + y2) / 2 + dx * 0.09]; // and a reply bends the other way
    const width = 0.8 + (7 * pair.n) / Math.max(8, shown[0].n);
    const d = `M${x1} ${y1}Q${cx} ${cy} ${x2} ${y2}`;
    const turn = `translate(${(x1 + x2) / 4 + cx / 2} ${(y1 + y2) / 4 + cy / 2}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI}) scale(${3 + width / 1.5})`;
    const kind = current(pair) ? "current" : pair.to === centre ? "in" : "out";
    return shape(
      "a", { href: linkTo(pair), tabindex: -1, class: `arrow ${kind}` },
      shape("title", {}, pairText(pair)),
      shape("path", { d, class: "reach" }), shape("path", { d, "stroke-width": width }), shape("polygon", { points: "1.2,0 -1,1 -1,-1", transform: turn }),
    );
  });
  const nodes = [...places].map(([name, [x, y]]) => {
    const letters = [...name.name];
    const text = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name.name;
    const at = x ? { x: x + 10 * Math.sign(x), y: y + 4, "text-anchor": x < 0 ? "end" : "start" } : { x, y: y - 14, "text-anchor": "middle" };
    return shape("a", { href: link({ name }), tabindex: -1, class: "node" }, shape("title", {}, name.name), shape("circle", { cx: x, cy: y, r: 5 }), shape("text", at, text));
  });
  const reach = Math.min(HEIGHT / 2, 45 + Math.max(...[...places.values()].map(([, y]) => Math.abs(y))));
  const picture = shape("svg", { viewBox: `${-WIDTH / 2} ${-reach} ${WIDTH} ${2 * reach}`, "aria-hidden": "true" }, ...arrows, ...nodes);
  const rest = pairs.filter(({ from, to }) => from !== to).length > shown.length ? " The picture has the busiest pairs, and the list has all." : "";
  return [make("div", { id: "network" }, picture), note(`A thicker arrow is more messages. Choose one to read them.${rest}`)];
}
