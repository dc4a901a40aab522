// The address says what is open: #3 is a name, and #3+7 is where it is named with another.
const { labels, documents, names, passages } = JSON.parse(document.getElementById("data").textContent);
const colours = new Map(labels.map(([label, colour]) => [label, `c${colour}`]));
const [search, labelBoxes, list, entry] = ["search", "kinds", "names", "entry"].map((id) => document.getElementById(id));

const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

// A passage is [document, page, text, name, mention, text, name, mention, ..., text].
function namedIn(passage) {
  const found = new Set();
  for (let i = 3; i < passage.length; i += 3) found.add(names[passage[i]]);
  return found;
}

const namesByDocument = documents.map(() => new Set());
names.forEach((name, id) => Object.assign(name, {
  id,
  passages: [],
  n: name.variants.reduce((sum, [, n]) => sum + n, 0),
  searched: folded(name.variants.map(([text]) => text).join(" ")),
}));
for (const passage of passages) {
  for (const name of namedIn(passage)) {
    name.passages.push(passage);
    namesByDocument[passage[0]].add(name);
  }
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const badge = (name) => make("span", { className: `label ${colours.get(name.label)}` }, name.label);
const note = (...children) => make("p", { className: "note" }, ...children);

// Draws `step` items at a time, so that the page's size does not follow the corpus's.
function paged(items, step, draw, properties = {}) {
  const drawn = make("ul", {});
  const more = make("button", { type: "button" });
  function extend() {
    const rows = items.slice(drawn.children.length, drawn.children.length + step).map((item) => make("li", {}, ...draw(item)));
    drawn.append(...rows);
    const left = items.length - drawn.children.length;
    more.textContent = `Show more (${number(left)} left)`;
    if (!left) more.remove();
    return rows[0];
  }
  const whole = make("div", properties, drawn, more);
  more.onclick = () => Object.assign(extend(), { tabIndex: -1 }).focus();
  extend();
  return whole;
}

function drawList() {
  const words = folded(search.value).split(/[\s,]+/);
  const chosen = new Set([...labelBoxes.querySelectorAll(":checked")].map((box) => box.value));
  const found = names.filter((name) => chosen.has(name.label) && words.every((word) => name.searched.includes(word)));
  const row = (name) => [
    make("a", { href: `#${name.id}` }, make("bdi", {}, name.name + (name.ambiguous ? " ?" : "")), badge(name), make("small", {}, number(name.n))),
  ];
  document.getElementById("n-found").textContent = `${number(found.length)} of ${counted(names.length, "name")}`;
  list.replaceChildren(paged(found, 200, row));
  list.scrollTop = 0;
  markOpen();
}

function opened() {
  const [name, other] = location.hash.slice(1).split("+").map((id) => names[parseInt(id)]);
  return [name ?? names[0], other];
}

function markOpen() {
  for (const link of list.querySelectorAll("a")) link.ariaCurrent = link.hash === `#${opened()[0].id}` ? "true" : null;
}

function companions(name, ownDocuments) {
  const shared = new Map();
  const tally = (others, where) => {
    for (const other of others) {
      if (other === name) continue;
      if (!shared.has(other)) shared.set(other, { other, sentences: 0, documents: 0 });
      shared.get(other)[where] += 1;
    }
  };
  for (const passage of name.passages) tally(namedIn(passage), "sentences");
  for (const i of ownDocuments) tally(namesByDocument[i], "documents");
  return [...shared.values()].sort((a, b) => b.sentences - a.sentences || b.documents - a.documents || a.other.id - b.other.id);
}

function drawPassage(passage, marked) {
  const text = make("p", { dir: "auto" }, passage[2]);
  for (let i = 3; i < passage.length; i += 3) {
    const name = names[passage[i]];
    const own = marked.includes(name) ? ["mark", { className: colours.get(name.label) }] : ["a", { href: `#${name.id}` }];
    text.append(make(own[0], { ...own[1], title: name.name }, passage[i + 1]), passage[i + 2]);
  }
  return [make("small", {}, documents[passage[0]] + (passage[1] ? `, page ${passage[1]}` : "")), text];
}

// The sentences that hold both, or else what their shared documents say of either.
function together(name, other) {
  const both = name.passages.filter((passage) => namedIn(passage).has(other));
  if (both.length) return [both, `${counted(both.length, "sentence")} with both`];
  const shared = (passage) => [name, other].every((one) => namesByDocument[passage[0]].has(one));
  const either = [...name.passages, ...other.passages].filter(shared).sort((a, b) => a[0] - b[0]);
  return [either, "No sentence has both; these are from documents that do"];
}

function drawEntry() {
  const [name, other] = opened();
  if (!name) return entry.replaceChildren(note("No names were found."));
  const ownDocuments = new Set(name.passages.map((passage) => passage[0]));
  const others = companions(name, ownDocuments);
  const [shown, about] = other ? together(name, other) : [name.passages];
  const spelling = ([text, n]) => [make("span", {}, make("bdi", {}, text), " ", make("small", {}, number(n)))];
  const companion = ({ other: one, sentences, documents: n }) => [
    make(
      "a",
      { href: `#${name.id}+${one.id}`, className: colours.get(one.label), ariaCurrent: one === other ? "true" : null },
      make("bdi", {}, one.name), " ", make("small", {}, sentences ? counted(sentences, "sentence") : counted(n, "document")),
    ),
  ];
  entry.replaceChildren(
    make("h2", { tabIndex: -1 }, make("bdi", {}, name.name), " ", badge(name)),
    note(`${counted(name.n, "mention")} in ${counted(ownDocuments.size, "document")}`, name.ambiguous ? ". This fits several other names, and nothing decides between them." : ""),
    make("h3", {}, "Spellings"),
    paged(name.variants, 30, spelling, { id: "spellings", className: "chips" }),
    make("h3", {}, "Named together with"),
    others.length ? paged(others, 12, companion, { id: "together", className: "chips" }) : note("No other name."),
    make("h3", { id: "passages", tabIndex: -1 }, ...(other ? ["With ", make("a", { href: `#${other.id}` }, other.name)] : ["Mentions"])),
    other ? note(`${about}. `, make("a", { href: `#${name.id}` }, "Show all mentions")) : "",
    paged(shown, 100, (passage) => drawPassage(passage, [name, other]), { id: "mentions" }),
  );
  markOpen();
}

for (const [label] of labels) {
  const box = make("input", { type: "checkbox", checked: true, value: label, autocomplete: "off" });
  labelBoxes.append(make("label", { className: colours.get(label) }, box, label));
}
search.oninput = labelBoxes.oninput = drawList;
search.onkeydown = (event) => {
  if (event.key === "Enter") list.querySelector("a")?.click();
};
addEventListener("hashchange", () => {
  drawEntry();
  entry.querySelector(opened()[1] ? "#passages" : "h2")?.focus();
});
drawList();
drawEntry();
