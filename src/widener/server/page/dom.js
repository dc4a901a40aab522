// Small helpers. Users' text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Unlike replaceChildren(...children), this takes any number.
export function fill(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

// With `none`, the first option is that word, and has no value.
export function offer(select, values, chosen = select.value, none = "") {
  const options = values.map((value) => new Option(value, value, false, value === chosen));
  fill(select, none ? [new Option(none, ""), ...options] : options);
}

export const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
