// The masked files, their log and the corrections go out.

import { $, element, plural } from "./dom.js";
import { complain, say } from "./messages.js";
import { hasUnsent, inTurn, openFile, openFiles, review } from "./review.js";
import { ask, isStored } from "./server.js";

let nSaved = 0; // steps that had been taken when the corrections were last saved

function download(what, file) {
  inTurn(async () => {
    say(what === "corrections" ? "Saving…" : "Masking…");
    const { name, data, notes } = await ask("download", { what, file: file?.id });
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (what === "corrections") nSaved = review.nSteps;
    notes.forEach(complain);
    const nDoubts = openFiles().reduce((n, one) => n + (!file || one.id === file.id ? one.doubts : 0), 0);
    const cautions = [
      what === "corrections" && "It holds the unmasked text.",
      what === "masked" && nDoubts && `${plural(nDoubts, "doubt")} went unchecked.`,
      notes.length && "Read the warnings before you publish.",
    ];
    say([`Downloaded ${name}.`, ...cautions.filter(Boolean)].join(" "));
  });
}

$("download").addEventListener("click", () => download("masked"));
$("download-one").addEventListener("click", () => download("masked", openFile()));
$("save").addEventListener("click", () => download("corrections"));
$("log").addEventListener("click", () => download("log"));

// A temporary case ends with its tab.
addEventListener("beforeunload", (event) => {
  if (hasUnsent() || (!isStored && openFiles().length && review.nSteps > nSaved)) event.preventDefault();
});
