// The form that chooses entities by label and confidence.

export class Filters {
  #unticked = new Set(); // by name, so that a choice outlives the list of labels

  constructor(form) {
    this.form = form;
    form.addEventListener("input", ({ target }) => {
      if (target.type === "checkbox") this.#unticked[target.checked ? "delete" : "add"](target.value);
      this.#show();
    });
  }

  get choice() {
    return { unticked: [...this.#unticked], least: this.form.elements.least.valueAsNumber };
  }

  set choice({ unticked, least }) {
    this.#unticked = new Set(unticked);
    this.form.elements.least.value = least;
    this.#show();
  }

  // Offers a box for each label among `entities`, which have a `label` and a `colour`.
  list(entities) {
    const focused = this.form.querySelector(":focus")?.value;
    const groups = Map.groupBy(entities, (entity) => entity.label);
    const boxes = [...groups.keys()].sort().map((name) => {
      const label = Object.assign(document.createElement("label"), { className: groups.get(name)[0].colour });
      const box = Object.assign(document.createElement("input"), { type: "checkbox", value: name });
      label.append(box, ` ${name} ${groups.get(name).length}`);
      return label;
    });
    this.form.querySelector("#labels").replaceChildren(...boxes);
    boxes.find((label) => label.control.value === focused)?.control.focus();
    this.#show();
  }

  #show() {
    for (const box of this.form.querySelectorAll("#labels input")) box.checked = !this.#unticked.has(box.value);
    this.form.elements["least-shown"].value = this.form.elements.least.valueAsNumber.toFixed(2);
  }
}
