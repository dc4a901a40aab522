// The evaluation report: the lists of errors follow the chosen label.

const chosen = document.getElementById("label");

function showErrors() {
  for (const list of document.querySelectorAll("details")) {
    const items = [...list.querySelectorAll("li")];
    for (const item of items) {
      const labels = [...item.querySelectorAll("mark")].map((mark) => mark.dataset.label);
      item.hidden = chosen.value !== "" && !labels.includes(chosen.value);
    }
    const n = items.filter((item) => !item.hidden).length;
    list.querySelector(".count").textContent = chosen.value ? `${n} of ${items.length}` : n;
    if (chosen.value) list.open = n > 0;
  }
}

chosen.addEventListener("change", () => {
  history.replaceState(chosen.value, "");
  showErrors();
});
chosen.value = history.state ?? "";
showErrors();
