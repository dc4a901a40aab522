// The list of files, and what is left to do.

import { $, element, fill, plural } from "./dom.js";
import { editSpan } from "./editor.js";
import { say } from "./messages.js";
import { inTurn, openFile, openFiles, placeOf, review, take, turnTo } from "./review.js";
import { ask } from "./server.js";
import { spanOf, visit } from "./sheet.js";

const MAX_TABS = 100; // the search reaches the rest

const isLeft = (file) => !file.checked || file.doubts > 0;
const badge = (text, ariaLabel, className = "") => element("b", { className: `badge ${className}`, ariaLabel }, text);

function tab(file) {
  const name = file.name.split(/[/\\]/).at(-1);
  const made = element("button", { ariaCurrent: file === openFile(), title: file.name }, element("span", {}, name));
  if (file.closed) made.append(badge("closed", "closed: bring it back", "closed"));
  else if (file.doubts) made.append(badge(file.doubts, `${file.doubts} to check`));
  else if (file.checked) made.append(badge("✓", "checked", "done"));
  else if (file.warning) made.append(badge("!", "with a warning"));
  made.addEventListener("click", async () => {
    await (file.closed ? take({ kind: "show", file: file.id, shown: true }, { look: { file: file.id } }) : turnTo({ file: file.id }));
    $("files").querySelector("[aria-current=true]")?.focus();
  });
  return made;
}

function drawProgress() {
  const files = openFiles();
  const nDoubts = files.reduce((n, file) => n + file.doubts, 0);
  const nUnchecked = files.filter((file) => !file.checked).length;
  const doubts = nDoubts ? `${plural(nDoubts, "doubt")} to check.` : "No doubts.";
  const left = `${doubts} ${nUnchecked ? `${plural(nUnchecked, "file")} to read.` : ""}`;
  $("left").textContent = nDoubts + nUnchecked ? left.trim() : "Nothing is left. Every doubt is settled, and every file is checked.";
  $("progress").className = nDoubts ? "notice" : nUnchecked ? "" : "finished";
  $("next").hidden = !nDoubts;
  $("n-checked").textContent = `${(files.length - nUnchecked).toLocaleString("en")} of ${plural(files.length, "file")} checked`;
  $("check").ariaPressed = Boolean(openFile()?.checked);
  $("lapsed").hidden = !review.view.lapsed;
  $("lapsed").textContent = `${plural(review.view.lapsed ?? 0, "decision")} can no longer be applied in full, as the text has changed or gone. Read the files that are not checked again.`;
}

let listed = "";

export function drawFiles() {
  drawProgress();
  const sought = review.look.sought.toLowerCase();
  const wanted = review.view.files.filter(
    (file) => file === openFile() || ((!$("only-left").checked || (isLeft(file) && !file.closed)) && (file.name.toLowerCase().includes(sought) || review.view.hits.some((hit) => hit.file === file.id))),
  );
  const first = Math.max(Math.min(wanted.indexOf(openFile()) - MAX_TABS / 2, wanted.length - MAX_TABS), 0);
  const shown = wanted.slice(first, first + MAX_TABS);
  const shows = JSON.stringify([shown, wanted.length, openFile()?.id]);
  if (shows === listed) return;
  listed = shows;
  const more = wanted.length > MAX_TABS ? [element("small", {}, `${(wanted.length - MAX_TABS).toLocaleString("en")} more: search for them.`)] : [];
  const current = fill($("files"), [...shown.map(tab), ...more]).querySelector("[aria-current=true]");
  if (current) $("files").scrollTop = current.offsetTop - $("files").offsetTop - current.offsetHeight;
}

export async function checkNext() {
  const mark = document.activeElement.closest("article [data-start]");
  const after = mark && spanOf(mark);
  const place = await inTurn(() => ask("doubt", { file: review.look.file, place: after && placeOf(after) }));
  const doubt = place && (await visit(place));
  if (doubt) editSpan(doubt);
  else if (place === null) say("No doubts are left.");
}

// Checking a file opens the next that is left.
export function check() {
  const [file, files] = [openFile(), openFiles()];
  if (!file) return;
  const at = files.indexOf(file);
  const next = !file.checked && [...files.slice(at + 1), ...files.slice(0, at)].find(isLeft);
  take({ kind: "check", file: file.id, checked: !file.checked }, { look: next ? { file: next.id, part: 0 } : {} });
}

$("next").addEventListener("click", checkNext);
$("check").addEventListener("click", check);
$("only-left").addEventListener("change", drawFiles);
$("close").addEventListener("click", () => take({ kind: "show", file: openFile().id, shown: false }));
