// Documents come in: chosen, dropped or pasted.

import { $, plural } from "./dom.js";
import { complain, say } from "./messages.js";
import { change, inTurn, review } from "./review.js";
import { ask, base64, MAX_FILE_BYTES, megabytes } from "./server.js";
import { turnTo } from "./sheet.js";

let nPasted = 0;

async function read(blob, pasted) {
  const { name } = blob;
  if (blob.size > MAX_FILE_BYTES) throw new Error(`${name} is over ${megabytes(MAX_FILE_BYTES)}. Mask it with \`widener redact\`.`);
  const upload = { name, data: await base64(blob), encoding: pasted ? "utf-8" : $("encoding").value || null, pasted };
  const { records, notes } = await ask("read", upload);
  if (!records.some((record) => !record.hint && record.text.trim())) throw new Error([`${name} has no text to mask.`, ...notes].join(" "));
  return { ...upload, notes, texts: records.map((record) => ({ ...record, key: review.nextKey++ })) };
}

// Saved corrections go to the files that they were made on, where those are open.
function withCorrections(files) {
  const content = (file) => file.texts.filter((text) => !text.hint);
  const isSaved = (file) => content(file).every((text) => text.reviewed);
  const saved = Map.groupBy(files.filter(isSaved).flatMap(content), (text) => text.text);
  const used = new Set();
  const resumed = (file) => {
    if (isSaved(file) || !content(file).every((text) => saved.has(text.text))) return file;
    const texts = file.texts.map((text) => {
      if (text.hint) return text;
      const same = saved.get(text.text); // equal cells take their corrections in order
      const correction = same.length > 1 ? same.shift() : same[0];
      used.add(correction);
      return { ...text, finds: correction.finds, meta: correction.meta, reviewed: true };
    });
    return { ...file, texts };
  };
  return files.map(resumed).filter((file) => !content(file).every((text) => used.has(text)));
}

// The readers' messages name an option of the command line.
const forThePage = (message) => message.replace(/with (--)?encoding/, "under “Choose files”");

function add(blobs, pasted = false) {
  return inTurn(async () => {
    const added = [];
    for (const [i, blob] of blobs.entries()) {
      say(`Reading ${blob.name}${blobs.length > 1 ? ` (${i + 1} of ${blobs.length})` : ""}…`);
      await read(blob, pasted).then((file) => added.push(file), (error) => complain(forThePage(error.message)));
    }
    if (!added.length) return say("Nothing was added.");
    const what = `Added ${added.length > 1 ? plural(added.length, "file") : added[0].name}`;
    await change(what, ({ files }) => ({ files: withCorrections([...files, ...added]) }));
    if (pasted && (await blobs[0].text()) === $("text").value) $("text").value = ""; // it is safe in the review
    $("intake").open = $("text").value !== "" || added.length < blobs.length;
    turnTo(added[0].texts[0].key);
  });
}

$("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  if ($("text").value.trim()) add([new File([$("text").value], `text ${++nPasted}.txt`)], true);
  else say("There is no text. Paste some, or choose a file.");
});

$("choose").addEventListener("click", () => $("picker").click());
$("picker").addEventListener("change", ({ target }) => {
  add([...target.files]);
  target.value = ""; // so that the same file can be chosen again
});

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  add([...event.dataTransfer.files]);
});
