// A study's form: fields that show only when they apply, and choices that redraw it.
import { addListTools } from "./list_tools.js";

function showWhatApplies(form) {
  const chosen = new FormData(form);
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    part.hidden = !chosen.getAll(name).some((value) => values.split("|").includes(value));
  }
}

/** `reload(changes, focus)` shows the form again. */
export function addFieldTools(form, reload) {
  form.querySelectorAll("[data-slot]").forEach((fieldset) => addListTools(fieldset, reload));
  form.addEventListener("change", () => showWhatApplies(form));
  showWhatApplies(form);
}

export function startStudy(form) {
  addFieldTools(form);
  const redraw = () => form.requestSubmit(form.querySelector("[name=update]"));
  form.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-reload]")) return;
    // While the server is away, the form stays on the page.
    document.addEventListener("server-back", redraw, { once: true });
    redraw();
  });
}
