// The list of names, the keys, and going from one view to the next and back.

const [searchBox, labelBoxes, list, entry, mailLink] = ["search", "kinds", "names", "entry", "to-mail"].map((id) => document.getElementById(id));
const nListed = names.filter((name) => !name.owner).length;

function drawList() {
  const found = search(searchBox.value, new Set([...labelBoxes.querySelectorAll(":checked")].map((box) => box.value)));
  const row = (name) => [make("a", { href: link({ name }), tabIndex: -1 }, called(name), badge(name), make("small", {}, number(name.n)))];
  document.getElementById("n-found").textContent = `${number(found.length)} of ${counted(Math.max(nListed, found.length), "name")}`;
  list.replaceChildren(paged(found, 200, row));
  list.scrollTop = 0;
  markOpen(opened());
}

function markOpen({ name, mail }) {
  const links = [...list.querySelectorAll("a")];
  const open = name && links.find((one) => one.getAttribute("href") === link({ name }));
  for (const one of links) Object.assign(one, { ariaCurrent: one === open ? "true" : null, tabIndex: one === (open || links[0]) ? 0 : -1 });
  mailLink.ariaCurrent = mail ? "true" : null;
}

// Where the reader is, for Back to return to.
function remember(clicked) {
  const lists = [...entry.querySelectorAll("div[id]:has(> ul)")];
  const place = {
    scroll: scrollY,
    lengths: Object.fromEntries(lists.map((one) => [one.id, one.firstChild.children.length])),
    open: [...entry.querySelectorAll("details")].map((one) => one.open),
    focus: [...entry.querySelectorAll("a")].indexOf(clicked ?? document.activeElement),
  };
  history.replaceState(place, "");
}

function drawEntry(moved) {
  const view = opened();
  if (view.missing) entry.replaceChildren(...missingView(view.missing));
  else if (view.mail) entry.replaceChildren(...mailView(view));
  else entry.replaceChildren(...(view.name ? nameView(view) : [note("No names were found.")]));
  markOpen(view);
  const place = history.state;
  if (place) {
    entry.querySelectorAll("details").forEach((one, i) => (one.open = place.open[i]));
    (entry.querySelectorAll("a")[place.focus] ?? entry.querySelector("h2"))?.focus({ preventScroll: true });
    scrollTo(0, place.scroll);
  } else if (moved) {
    const chosen = entry.querySelector("#chosen");
    if (!chosen) scrollTo(0, 0);
    (chosen ?? entry.querySelector("h2"))?.focus();
  }
}

for (const [label] of labels) {
  const box = make("input", { type: "checkbox", checked: true, value: label, autocomplete: "off" });
  labelBoxes.append(make("label", { className: colours.get(label) }, box, label));
}
const toList = () => list.querySelector('a[tabindex="0"]')?.focus();
searchBox.oninput = labelBoxes.oninput = drawList;
searchBox.onkeydown = (event) => {
  if (event.key === "Enter") list.querySelector("a")?.click();
  if (event.key === "ArrowDown") {
    event.preventDefault();
    list.querySelector("a")?.focus();
  }
};
rove(list, "ArrowUp", "ArrowDown");
addEventListener("keydown", (event) => {
  if (event.target === searchBox || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") toList();
  if (event.key === "/") {
    event.preventDefault();
    searchBox.select();
    searchBox.focus();
  }
});
history.scrollRestoration = "manual"; // the browser would do it before the view is drawn
addEventListener("click", ({ target }) => target.closest("a") && remember(target.closest("a")), true);
addEventListener("scrollend", () => remember());
addEventListener("hashchange", () => drawEntry(true));
mailLink.hidden = !messages.length;
drawList();
drawEntry(false);
