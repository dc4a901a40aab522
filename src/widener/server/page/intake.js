// Documents come in: chosen, dropped or pasted.

import { $ } from "./dom.js";
import { complain, say } from "./messages.js";
import { inTurn, review, takeNow } from "./review.js";
import { base64, MAX_FILE_BYTES, megabytes, send } from "./server.js";

let pasting = null; // the text that is on its way

async function upload(blob, pasted) {
  const { name } = blob;
  if (blob.size > MAX_FILE_BYTES) throw new Error(`${name} is over ${megabytes(MAX_FILE_BYTES)}. Give it to \`widener review\`.`);
  return send("upload", { name, data: await base64(blob), encoding: pasted ? "utf-8" : $("encoding").value || null, pasted });
}

// The readers' messages name an option of the command line.
const forThePage = (message) => message.replace(/with `?(--)?encoding`?/, "under “Choose files”");

// To be called in turn.
async function add(blobs, pasted = false) {
  const files = [];
  for (const [i, blob] of blobs.entries()) {
    say(`Reading ${blob.name}${blobs.length > 1 ? ` (${i + 1} of ${blobs.length})` : ""}…`);
    await upload(blob, pasted).then((id) => files.push(id), (error) => complain(forThePage(error.message)));
  }
  if (!files.length) return say("Nothing was added.");
  await takeNow({ kind: "add", files }, { file: files[0], part: 0 });
  if (pasted && (await blobs[0].text()) === $("text").value) $("text").value = ""; // it is safe in the review
  $("intake").open = $("text").value !== "" || files.length < blobs.length;
}

function pastedName() {
  const numbers = review.view.files.map(({ name }) => Number(/^text (\d+)\.txt$/.exec(name)?.[1] ?? 0));
  return `text ${Math.max(0, ...numbers) + 1}.txt`;
}

$("paste").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = $("text").value;
  if (text === pasting) return; // a double click
  if (!text.trim()) return say("There is no text. Paste some, or choose a file.");
  pasting = text;
  await inTurn(() => add([new File([text], pastedName())], true));
  pasting = null;
});

function addAll(list) {
  const blobs = [...list];
  inTurn(() => add(blobs));
}

$("choose").addEventListener("click", () => $("picker").click());
$("picker").addEventListener("change", ({ target }) => {
  addAll(target.files);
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
  addAll(event.dataTransfer.files);
});
