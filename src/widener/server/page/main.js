// Draws the page after each change, and takes the options and the keyboard's short cuts.

import "./downloads.js";
import "./intake.js";
import "./notes.js";
import { $ } from "./dom.js";
import { editSelection } from "./editor.js";
import { Filters } from "./filters.js";
import { checkNext, drawNames } from "./names.js";
import { change, inTurn, isBusy, redo, review, undo } from "./review.js";
import { drawSheet, openFile } from "./sheet.js";

const filters = new Filters($("filters"));

review.onChange = () => {
  const { state, spans, colours, undoable, redoable } = review;
  document.body.classList.toggle("has-files", state.files.length > 0);
  document.body.classList.toggle("has-history", undoable.length + redoable.length > 0);
  $("intake").open ||= !state.files.length;
  $("undo").ariaDisabled = !undoable.length;
  $("redo").ariaDisabled = !redoable.length;
  $("n-shown").value = `${spans.filter((span) => span.status === "masked").length} of ${spans.length} masked`;
  filters.list(spans.map(({ label }) => ({ label, colour: colours[label] })));
  if (!isBusy()) {
    filters.choice = state;
    $("numbered").checked = state.numbered;
  }
  drawNames();
  drawSheet();
};

for (const control of [$("filters"), $("numbered")]) {
  control.addEventListener("change", () => {
    const options = { ...filters.choice, numbered: $("numbered").checked };
    inTurn(() => change("Changed what is masked", () => options));
  });
}

$("close").addEventListener("click", () => {
  const { name, texts } = openFile();
  inTurn(() => change(`Closed ${name}`, ({ files }) => ({ files: files.filter((file) => file.texts !== texts) })));
});
$("undo").addEventListener("click", undo);
$("redo").addEventListener("click", redo);

const SHORT_CUTS = {
  "n": checkNext,
  "m": editSelection,
  "/": () => $("phrase").focus(),
  "Control+z": undo,
  "Control+Shift+z": redo,
  "Control+y": redo,
};

addEventListener("keydown", (event) => {
  if (event.altKey || event.target.closest("dialog, textarea, select, input:not([type=checkbox], [type=range])")) return;
  const held = event.ctrlKey || event.metaKey ? `Control+${event.shiftKey ? "Shift+" : ""}` : "";
  const action = SHORT_CUTS[held + event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
