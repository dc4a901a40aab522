// The views: a name, the mail as a whole, and a link that fits nothing.

const LONG = 600; // characters. A longer sentence is shown in parts,
const LONG_WITH_BOTH = 2000; // unless it ties two names.
const MARGIN = 150;

const during = (view, date) => !view.when || date?.startsWith(view.when);

// People first, then other names, then values.
function companions(name, ownDocuments) {
  const shared = new Map();
  const tally = (others, where) => {
    for (const other of others) {
      if (other === name || other.owner === name) continue;
      if (!shared.has(other)) shared.set(other, { other, sentences: 0, documents: 0 });
      shared.get(other)[where] += 1;
    }
  };
  for (const passage of name.passages) tally(new Set(namedIn(passage)), "sentences");
  for (const i of ownDocuments) tally(namesByDocument[i], "documents");
  const rank = ({ other }) => ranks.get(other.label);
  return [...shared.values()].sort((a, b) => rank(a) - rank(b) || b.sentences - a.sentences || b.documents - a.documents || a.other.id - b.other.id);
}

// The stretches to show of a sentence, each as [start, end], around the marked names.
function stretches(pieces, marked, longest) {
  const { end: length } = pieces.at(-1);
  if (length <= longest) return [[0, length]];
  const found = [];
  for (const { start, end } of pieces.filter((piece) => marked.includes(piece.name))) {
    if (found.length && start - found.at(-1)[0] < LONG) found.at(-1)[1] = end;
    else found.push([start, end]);
  }
  return found.map(([start, end]) => [Math.max(0, start - MARGIN), Math.min(length, end + MARGIN)]);
}

function drawPassage(passage, marked) {
  let at = 0;
  const pieces = [];
  const add = (text, name) => pieces.push({ text, name, start: at, end: (at += text.length) });
  add(passage[2]);
  for (let i = 3; i < passage.length; i += 3) {
    add(passage[i + 1], names[passage[i]]);
    add(passage[i + 2]);
  }
  const paragraphs = stretches(pieces, marked, marked[1] ? LONG_WITH_BOTH : LONG).map(([start, end]) => {
    const own = pieces.filter((piece) => piece.end > start && piece.start < end).map(({ text, name, start: from }) => {
      if (!name) return text.slice(Math.max(0, start - from), end - from).replace(/^\p{Cs}|\p{Cs}$/gu, "");
      const [tag, properties] = marked.includes(name) ? ["mark", { className: colours.get(name.label) }] : ["a", { href: link({ name }) }];
      return make(tag, { ...properties, title: name.name }, text);
    });
    return make("p", { dir: "auto" }, start ? "…" : "", ...own, end < at ? "…" : "");
  });
  const place = [documents[passage[0]][0], passage[1] && `page ${passage[1]}`, dateOf(passage) && periodName(dateOf(passage))];
  return [make("small", {}, place.filter(Boolean).join(", ")), ...paragraphs];
}

// The sentences that hold both, or else what their shared documents say of either.
function together(name, other) {
  const both = name.passages.filter((passage) => namedIn(passage).includes(other));
  if (both.length) return [both, `${counted(both.length, "sentence")} with both`];
  const shared = (passage) => [name, other].every((one) => namesByDocument[passage[0]].has(one));
  const either = [...name.passages, ...other.passages].filter(shared).sort((a, b) => a[0] - b[0]);
  return [either, "No sentence has both; these are from documents that do"];
}

function drawMessage(message) {
  const { date, subject, sender, recipients, document: i, text, quoted } = message;
  const to = recipients.slice(0, 3).map((name) => name.name).join("; ") + (recipients.length > 3 ? ` and ${counted(recipients.length - 3, "other")}` : "");
  const about = `${date ? periodName(date) : "No date"}, ${quoted ? "quoted in " : ""}${documents[i][0]}`;
  const summary = make("summary", {}, make("bdi", {}, subject || "(no subject)"), make("small", {}, make("bdi", {}, sender.name), " to ", make("bdi", {}, to), `. ${about}`));
  return [make("details", {}, summary, make("p", { className: "text", dir: "auto" }, text))];
}

// The picture, each pair's count, and the messages of the chosen pair or period.
function correspondence(all, view) {
  const { name, from, to, when } = view;
  const base = name ? { name } : { mail: true };
  const own = all.filter((message) => name || during(view, message.date));
  const pairs = pairsIn(own, name);
  const linkTo = (pair) => link({ ...base, from: pair.from, to: pair.to, when: !name && when });
  const current = (pair) => pair.from === from && pair.to === to;
  const row = (pair) => [
    make("a", { href: linkTo(pair), ariaLabel: pairText(pair), ariaCurrent: current(pair) ? "true" : null }, called(pair.from), " → ", called(pair.to), " ", make("small", {}, number(pair.n))),
  ];
  const drawn = [...network(pairs, name, linkTo, current), paged(pairs, 8, row, { id: "pairs", className: "chips" })];
  if (name && !(from && to)) return drawn;
  const shown = from && to ? own.filter((message) => message.sender === from && message.recipients.includes(to)) : own;
  const title = from && to ? ["From ", linked(from), " to ", linked(to)] : ["Messages"];
  const back = from && to ? [" ", make("a", { href: link({ ...base, from: to, to: from, when }) }, "Show the other direction")] : [];
  return [
    ...drawn,
    heading([...title, when && !name ? `, ${periodName(when)}` : ""], from || when ? "chosen" : ""),
    note(`${counted(shown.length, "message")}.`, ...back, ...(!name && (from || when) ? [" ", make("a", { href: "#mail" }, "Show all")] : [])),
    paged(shown, 50, drawMessage, { id: "messages" }),
  ];
}

function mailView(view) {
  return [
    make("h2", { tabIndex: -1 }, "Who wrote to whom"),
    note(`${counted(messages.length, "message")}, with those that replies quote. One that is filed or quoted several times counts once.`),
    ...timeline(messages.map((message) => message.date), "message", view),
    heading("Correspondents"),
    ...correspondence(messages, view),
  ];
}

function pointers(id, title, others) {
  const draw = (name) => chip(name, link({ name }), counted(name.n, "mention"));
  return others.length ? [heading(title), paged(others, 12, draw, { id, className: "chips" })] : [];
}

function nameView(view) {
  const { name, with: other, when } = view;
  const ownDocuments = new Set(name.passages.map((passage) => passage[0]));
  const others = companions(name, ownDocuments);
  const [all, about] = other ? together(name, other) : [name.passages];
  const shown = all.filter((passage) => during(view, dateOf(passage)));
  const dates = name.passages.flatMap((passage) => namedIn(passage).filter((one) => one === name).map(() => dateOf(passage)));
  const spelling = ([text, n]) => [make("span", {}, make("bdi", {}, text), " ", make("small", {}, number(n)))];
  const companion = ({ other: one, sentences, documents: n }) =>
    chip(one, link({ name, with: one }), sentences ? counted(sentences, "sentence") : counted(n, "document"), one === other);
  const nSent = name.messages.filter((message) => message.sender === name).length;
  const nReceived = name.messages.filter((message) => message.recipients.includes(name)).length;
  const title = other ? ["With ", linked(other)] : [when ? `Mentions, ${periodName(when)}` : "Mentions"];
  return [
    make("h2", { tabIndex: -1 }, make("bdi", {}, name.name), " ", badge(name)),
    note(`${counted(name.n, "mention")} in ${counted(ownDocuments.size, "document")}`, name.ambiguous ? ". These are undecided: nothing shows which name each of them means." : ""),
    ...pointers("candidates", "May be", name.candidates),
    ...pointers("owner", "Belongs to", name.owner ? [name.owner] : []),
    heading("Spellings"),
    paged(name.variants, 30, spelling, { id: "spellings", className: "chips" }),
    ...pointers("contacts", "Addresses and phones", name.contacts),
    ...pointers("undecided", "Undecided mentions that may mean this name", name.undecided),
    ...timeline(dates, "mention", { name, when }),
    ...(name.messages.length ? [heading(`Messages: ${number(nSent)} sent, ${number(nReceived)} received`), ...correspondence(name.messages, view)] : []),
    heading("Named together with"),
    others.length ? paged(others, 12, companion, { id: "together", className: "chips" }) : note("No other name."),
    heading(title, other || when ? "chosen" : ""),
    other || when ? note(about ? `${about}. ` : "", make("a", { href: link({ name }) }, "Show all mentions")) : "",
    paged(shown, 100, (passage) => drawPassage(passage, other ? [name, other] : [name]), { id: "mentions" }),
  ];
}

function missingView({ text, near }) {
  const why = near.length > 1 ? "Several names fit this link." : "It is not in this index.";
  return [make("h2", { tabIndex: -1 }, make("bdi", {}, text)), note(why), ...pointers("candidates", "Names with this spelling", near)];
}
