// What the page holds, and the links to it. The page's scripts are joined into one.

const { labels, titles, documents, names, passages, messages } = JSON.parse(document.getElementById("data").textContent);
const colours = new Map(labels.map(([label, colour]) => [label, `c${colour}`]));
const ranks = new Map(labels.map(([label, , rank]) => [label, rank])); // people, things, values

// A passage is a sentence: [document, page, text, name, mention, text, name, mention, ..., text].
function namedIn(passage) {
  const found = [];
  for (let i = 3; i < passage.length; i += 3) found.push(names[passage[i]]);
  return found;
}

const dateOf = (passage) => documents[passage[0]][1];
const namesByDocument = documents.map(() => new Set());
names.forEach((name, id) => Object.assign(name, { id, passages: [], messages: [], contacts: [], undecided: [] }));
for (const name of names) {
  name.n = name.variants.reduce((sum, [, n]) => sum + n, 0);
  name.owner = names[name.owner];
  name.owner?.contacts.push(name);
  name.candidates = (name.candidates ?? []).map((id) => names[id]);
  for (const one of name.candidates) one.undecided.push(name);
}
for (const passage of passages) {
  for (const name of new Set(namedIn(passage))) {
    name.passages.push(passage);
    namesByDocument[passage[0]].add(name);
  }
}
for (const message of messages) {
  message.sender = names[message.sender];
  message.recipients = message.recipients.map((id) => names[id]);
  for (const name of new Set([message.sender, ...message.recipients])) name.messages.push(message);
}

// Each sender and recipient with their messages, the busiest first.
function pairsIn(some, centre) {
  const pairs = new Map();
  for (const message of some) {
    const from = message.sender;
    for (const to of message.recipients) {
      if (centre && from !== centre && to !== centre) continue;
      const key = from.id * names.length + to.id;
      if (!pairs.has(key)) pairs.set(key, { from, to, n: 0 });
      pairs.get(key).n += 1;
    }
  }
  return [...pairs.values()].sort((a, b) => b.n - a.n);
}

// A link spells its name out, so that it means the same in an index that has been made anew.
const namesakes = Map.groupBy(names, (name) => `${name.label}\n${name.name}`);
const homes = (name) => [...name.contacts.map((one) => one.name), ...name.passages.map((passage) => documents[passage[0]][0])];

function keyOf(name) {
  if (name.key) return name.key;
  const others = namesakes.get(`${name.label}\n${name.name}`).filter((one) => one !== name);
  const taken = new Set(others.flatMap(homes));
  const home = others.length ? homes(name).filter((one) => !taken.has(one)).slice(0, 1) : [];
  const alike = others.length && !home.length ? ["", others.filter((one) => one.id < name.id).length] : [];
  return (name.key = [name.label, name.name, ...home, ...alike].map(encodeURIComponent).join(":"));
}

// The name that a key means, if there is just one, and else those that it might.
function lookUp(key) {
  let label, text, home, nth;
  try {
    [label, text, home, nth] = key.split(":").map(decodeURIComponent);
  } catch {
    return { text: key, near: [] };
  }
  const spelt = () => names.filter((name) => name.variants.some(([one]) => one === text));
  const fuller = () => (/\S{3} \S/.test(text) && !titles.includes(text.split(/\W/)[0].toLowerCase()) ? spelt().filter((name) => name.label === label) : []);
  let fitting = namesakes.get(`${label}\n${text}`) ?? fuller();
  if (home) fitting = fitting.filter((name) => homes(name).includes(home));
  if (nth) fitting = [fitting[nth]].filter(Boolean);
  return fitting.length === 1 ? { name: fitting[0] } : { text: text ?? key, near: fitting.length ? fitting : spelt() };
}

// link({ name, with, from, to, when }): `when` is a year, a month or a day.
function link(parts) {
  const given = Object.entries(parts).filter(([, value]) => value);
  return `#${given.map(([part, value]) => (value === true ? part : `${part}=${value.variants ? keyOf(value) : value}`)).join("&")}`;
}

function opened() {
  const view = {};
  for (const [part, value] of location.hash.slice(1).split("&").map((one) => one.split("="))) {
    if (part === "when") view.when = value;
    else if (part === "mail") view.mail = true;
    else if (part) {
      const found = lookUp(value ?? part);
      if (!found.name || !["name", "with", "from", "to"].includes(part)) return { missing: { near: [], text: part, ...found } };
      view[part] = found.name;
    }
  }
  return view.name || view.mail ? view : { name: names.find((name) => !name.owner) };
}
