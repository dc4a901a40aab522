const filters = document.getElementById("filters");

function applyFilters() {
  const least = Number(document.getElementById("least").value);
  const chosen = new Set([...filters.querySelectorAll("#labels :checked")].map((box) => box.value));
  const marks = document.querySelectorAll("article mark");
  let shown = 0;
  for (const mark of marks) {
    const on = chosen.has(mark.dataset.label) && Number(mark.dataset.score ?? 1) >= least;
    mark.classList.toggle("off", !on);
    mark.tabIndex = on ? 0 : -1;
    shown += on;
  }
  document.getElementById("least-shown").value = least.toFixed(2);
  document.getElementById("n-shown").value = `${shown} of ${marks.length} entities`;
}

function listLabels() {
  const labels = new Map();
  for (const mark of document.querySelectorAll("article mark")) {
    const n = labels.get(mark.dataset.label)?.n ?? 0;
    labels.set(mark.dataset.label, { n: n + 1, colour: mark.classList[0] });
  }
  const boxes = [...labels.keys()].sort().map((name) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true, value: name });
    const label = Object.assign(document.createElement("label"), { className: labels.get(name).colour });
    label.append(box, ` ${name} ${labels.get(name).n}`);
    return label;
  });
  document.getElementById("labels").replaceChildren(...boxes);
  applyFilters();
}

if (filters) {
  filters.addEventListener("input", applyFilters);
  listLabels();
}
