// The entity report: marks follow the filters. It comes after filters.js, in one script.

const marks = [...document.querySelectorAll("article mark")];
const filters = new Filters(document.getElementById("filters"));

function showMarks() {
  const { unticked, least } = filters.choice;
  let shown = 0;
  for (const mark of marks) {
    const on = !unticked.includes(mark.dataset.label) && Number(mark.dataset.score ?? 1) >= least;
    mark.classList.toggle("off", !on);
    mark.tabIndex = on ? 0 : -1;
    shown += on;
  }
  document.getElementById("n-shown").value = `${shown} of ${marks.length} entities`;
}

filters.list(marks.map((mark) => ({ label: mark.dataset.label, colour: mark.classList[0] })));
filters.form.addEventListener("input", showMarks);
// A browser would bring back only the slider, and tell no one.
filters.form.addEventListener("change", () => history.replaceState(filters.choice, ""));
if (history.state) filters.choice = history.state;
showMarks();
