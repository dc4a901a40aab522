// Draws the page after each change, and takes the keyboard's short cuts.

import "./downloads.js";
import "./intake.js";
import "./notes.js";
import { $ } from "./dom.js";
import { editSelection } from "./editor.js";
import { check, checkNext, drawFiles } from "./files.js";
import { drawNames } from "./names.js";
import { drawOptions } from "./options.js";
import { drawPages } from "./pages.js";
import { openFiles, review, take, turnTo } from "./review.js";
import { isStored } from "./server.js";
import { drawSheet } from "./sheet.js";
import { acceptAndGoOn, drawTeaching, followTraining } from "./teaching.js";

review.onChange = () => {
  const { undo, redo } = review.view;
  document.body.classList.remove("opening");
  document.body.classList.toggle("has-files", openFiles().length > 0);
  document.body.classList.toggle("has-history", Boolean(undo || redo));
  $("intake").open ||= !openFiles().length;
  Object.assign($("undo"), { ariaDisabled: !undo, title: undo ?? "" });
  Object.assign($("redo"), { ariaDisabled: !redo, title: redo ?? "" });
  drawOptions();
  drawNames();
  drawFiles();
  drawSheet();
  drawPages();
  drawTeaching();
};

if (isStored) turnTo({}).then(followTraining); // in this order, or the page is first drawn with no files
else review.onChange();

const [undo, redo] = ["undo", "redo"].map((kind) => () => take({ kind }));
$("undo").addEventListener("click", undo);
$("redo").addEventListener("click", redo);

const SHORT_CUTS = {
  "n": checkNext,
  "m": editSelection,
  "c": check,
  "a": acceptAndGoOn,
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
