// The masked files and the corrections go out.

import { $, element, plural } from "./dom.js";
import { complain, say } from "./messages.js";
import { inTurn, request, review } from "./review.js";
import { ask } from "./server.js";
import { openFile } from "./sheet.js";

let safe = review.state.decisions; // as they were at the last download

function download(route, files) {
  inTurn(async () => {
    const chosen = files();
    say(chosen.length ? "Masking…" : "Saving…");
    const { name, data, notes } = await ask(route, request(review.state, chosen));
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    safe = review.state.decisions;
    notes.forEach(complain);
    const nDoubts = review.spans.filter((span) => span.doubt && chosen.includes(span.file)).length;
    const cautions = [
      !chosen.length && "It holds the unmasked text.",
      nDoubts && `${plural(nDoubts, "doubt")} went unchecked.`,
      notes.length && "Read the warnings before you publish.",
    ];
    say([`Downloaded ${name}.`, ...cautions.filter(Boolean)].join(" "));
  });
}

$("download").addEventListener("click", () => download("masked", () => review.state.files));
$("download-one").addEventListener("click", () => download("masked", () => [openFile()]));
$("save").addEventListener("click", () => download("corrections", () => []));

// No one else has a copy.
addEventListener("beforeunload", (event) => {
  if (review.state.decisions.length && review.state.decisions !== safe) event.preventDefault();
});
