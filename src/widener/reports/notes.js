// Keeps a mark's note, and whatever has the focus, in sight.

const GAP = 6;

function placeNote(target) {
  const mark = target.closest?.("mark[data-note]");
  if (!mark) return;
  const [line] = mark.getClientRects();
  const note = getComputedStyle(mark, "::before");
  const [width, height] = [note.width, note.height].map(parseFloat);
  const left = Math.min(line.left, document.documentElement.clientWidth - width - GAP);
  const above = line.top - height - GAP;
  mark.style.setProperty("--note-left", `${Math.max(left, GAP)}px`);
  mark.style.setProperty("--note-top", `${above < 0 ? line.bottom + GAP : above}px`);
}

for (const type of ["mouseover", "focusin"]) addEventListener(type, (event) => placeNote(event.target));
for (const type of ["scroll", "resize"]) addEventListener(type, () => document.querySelectorAll("mark:hover, mark:focus").forEach(placeNote), true);

const topBar = document.querySelector(".bar");
if (topBar) {
  const keepClear = () => document.documentElement.style.setProperty("--bar", `${topBar.offsetHeight}px`);
  new ResizeObserver(keepClear).observe(topBar);
}
