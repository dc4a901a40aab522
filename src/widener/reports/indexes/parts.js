// The elements that the views share.

const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const badge = (name) => make("span", { className: `label ${colours.get(name.label)}` }, name.label);
const note = (...children) => make("p", { className: "note" }, ...children);
const heading = (text, id) => make("h3", id ? { id, tabIndex: -1 } : {}, ...[text].flat());
const called = (name) => make("bdi", {}, name.name + (name.ambiguous ? " ?" : ""));
const linked = (name) => make("a", { href: link({ name }), className: "plain" }, called(name));
const chip = (name, href, said, current) => [
  make("a", { href, className: colours.get(name.label), ariaCurrent: current ? "true" : null }, called(name), " ", make("small", {}, said)),
];

// Draws `step` items at a time, so that the page's size does not follow the corpus's.
function paged(items, step, draw, properties = {}) {
  const drawn = make("ul", {});
  const more = make("button", { type: "button" });
  function extend(n = step) {
    const rows = items.slice(drawn.children.length, drawn.children.length + n).map((item) => make("li", {}, ...draw(item)));
    drawn.append(...rows);
    const left = items.length - drawn.children.length;
    more.textContent = `Show more (${number(left)} left)`;
    if (!left) more.remove();
    return rows[0];
  }
  const whole = make("div", properties, drawn, more);
  more.onclick = () => Object.assign(extend(), { tabIndex: -1 }).focus();
  extend(Math.max(step, history.state?.lengths?.[properties.id] ?? 0));
  return whole;
}

// Makes a group of links one stop for Tab, in which the arrow keys move.
function rove(group, back, forth) {
  group.addEventListener("focusin", ({ target }) => {
    if (target.matches("a")) for (const one of group.querySelectorAll("a")) one.tabIndex = one === target ? 0 : -1;
  });
  group.addEventListener("keydown", (event) => {
    const links = [...group.querySelectorAll("a")];
    const at = links.indexOf(event.target.closest("a") ?? event.target.querySelector("a"));
    const next = links[{ [back]: at - 1, [forth]: at + 1, Home: 0, End: links.length - 1 }[event.key]];
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
  });
}
