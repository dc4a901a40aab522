// Which names a search finds, the likeliest first.

const STROKED = { ł: "l", ø: "o", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const MINOR = new Set(["the", "of", "and", "for"]);
const SHORTEST_PART = 4; // letters, for a search to be looked for inside a word
const SHORTEST_PHONE = 7;

// U.S. is one word, and so is O'Hara.
function wordsOf(text) {
  const plain = text.toLowerCase().normalize("NFKD").replace(/[łøđðıßæœþ]/g, (letter) => STROKED[letter]);
  return plain.replace(/\p{M}|['’]s\b|['’]|(?<=(?<!\p{L})\p{L})\.(?=\p{L}(?!\p{L}))/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

// Without what differs between 020 7946 0321 and +44 (0)20 7946 0321, but for the country's code.
const digitsOf = (text) => (/^[\d\s+()./-]+$/.test(text) ? text.replace(/\(0\)|\D/g, "").replace(/^0+/, "") : "");

function searched(name) {
  if (name.searched) return name.searched;
  const texts = [name.name, ...name.variants.map(([text]) => text)];
  const spellings = texts.map(wordsOf);
  const major = spellings[0].filter((word) => !MINOR.has(word));
  return (name.searched = {
    whole: spellings.map((words) => words.filter((word, i) => i || word !== "the").join(" ")),
    initials: major.length > 1 ? major.map((word) => word[0]).join("") : "",
    words: [...new Set(spellings.flat())],
    digits: texts.map(digitsOf).filter((digits) => digits.length >= SHORTEST_PHONE),
  });
}

// From 0, for a spelling of the name, or Infinity.
function distance(name, { words, proper, digits, capitals }) {
  const own = searched(name);
  if (own.whole.includes(words.join(" "))) return 0;
  if (digits.length >= SHORTEST_PART && own.digits.some((one) => one.includes(digits) || digits.endsWith(one))) return 0;
  if (own.whole.includes(proper.join(" "))) return 1;
  const isInitials = words.length === 1 && own.initials === words[0];
  if (isInitials && capitals && ranks.get(name.label)) return 2;
  const each = (test) => proper.every((word) => own.words.some((one) => test(one, word)));
  const isPart = (one, word) => one.startsWith(word) || ((word.length >= SHORTEST_PART || /[^ -ӿ]/.test(word)) && one.includes(word));
  if (!each(isPart)) return isInitials ? 6 : Infinity;
  return each((one, word) => one === word) ? 3 : each((one, word) => one.startsWith(word)) ? 4 : 5;
}

// An address or a phone is listed under its person, unless it is what was asked for.
function search(text, chosen) {
  const words = wordsOf(text).filter((word, i, all) => i || word !== "the" || all.length === 1);
  const proper = words.filter((word, i) => i === words.length - 1 || !titles.includes(word));
  const query = { words, proper, digits: digitsOf(text), capitals: text === text.toUpperCase() };
  const listed = names.filter((name) => chosen.has(name.label) && (!chosen.has(name.owner?.label) || /[@\d]/.test(text)));
  if (!words.length) return text.trim() ? listed.filter((name) => name.name.includes(text.trim())) : listed;
  const nearest = (name) => name.contacts.reduce((least, one) => Math.min(least, distance(one, query) + 6), distance(name, query));
  const found = listed.map((name) => [nearest(name), name]).filter(([far]) => far < Infinity);
  return found.sort((a, b) => a[0] - b[0]).map(([, name]) => name);
}
