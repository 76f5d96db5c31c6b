// What can be done with a whole list: pick a saved one, read a file, save it, compare versions, empty it.
import { editors } from "./chips.js";
import { element, fetchJson, formOf } from "./page.js";
import { showAtHand } from "./uploads.js";

export function addListTools(fieldset, reload) {
  const { form, dataset: { slot } } = fieldset;
  const [editor, second] = [...fieldset.querySelectorAll(".chips")].map((box) => editors.get(box));
  const [name, origin] = [form.elements[`${slot}_name`], fieldset.querySelector("[data-origin]")];
  const said = fieldset.querySelector("[data-said]");
  const on = (selector, type, action) => fieldset.querySelectorAll(selector).forEach((each) => each.addEventListener(type, action));
  const fail = (error) => said.replaceChildren(element("p", { className: "problem" }, error.message));

  // A name that came with the words goes when the last of them does. One that a person typed stays.
  const isTyped = !origin.value && (!editor.words.length || (form.dataset.page && name.type !== "hidden"));
  let given = isTyped ? null : { name: name.value, words: editor.words };

  function use(list, reference = "") {
    [name.value, origin.value, given] = [list.name, reference, list];
    editor.set(list.words);
  }

  editor.field.addEventListener("change", ({ detail }) => {
    if (detail === "restored") given &&= { name: name.value, words: editor.words };
    // An empty list is still known by its name, until it is written anew.
    if (given && !editor.words.length) given = { ...given, words: [] };
    if (!given || !editor.words.length || given.words.some((word) => editor.words.includes(word))) return;
    if (name.value === given.name) name.value = "";
    [origin.value, given] = ["", null];
  });

  async function read(file, sheet = "") {
    const { choices, preview } = await fetchJson("/assist/read", formOf({ file, sheet }));
    const shown = showAtHand(said, preview, (other) => read(file, other).catch(fail));
    const buttons = choices.map(({ list, label }) => element("button", { type: "button", className: "small", onclick: () => take(list, choices.length) }, label));
    if (buttons.length) shown.append(element("p", { className: "actions" }, ...buttons));
  }

  /** A file's other lists stay on offer. */
  function take(list, among) {
    use(list);
    if (among > 1) return;
    said.replaceChildren();
    fieldset.querySelector(".tools > summary").focus();
  }

  on("[data-pick]", "change", (event) => {
    event.stopPropagation();
    const { value: reference, dataset } = event.target;
    const put = (list) => (dataset.pick === "second" ? second.set(list.words) : use(list, reference));
    said.replaceChildren();
    if (reference) fetchJson(`/assist/list?${new URLSearchParams({ origin: reference })}`).then(put, fail);
  });
  on("[data-file]", "change", (event) => {
    event.stopPropagation();
    if (event.target.files.length) read(event.target.files[0]).catch(fail);
    event.target.value = "";
  });
  on("[data-clear]", "click", () => editor.set([]));
  on("[data-save]", "click", ({ target }) => {
    const words = (target.dataset.save === "second" ? second : editor).field.value;
    const list = origin.value ? { origin: origin.value } : { language: form.elements.lang?.value ?? "" };
    location.assign(`/lists/edit?${new URLSearchParams({ ...list, name: name.value, words })}`);
  });
  on("[data-versus=on]", "click", () => reload({ [`${slot}_versus`]: editor.field.value }, `list-${slot}_versus`));
  on("[data-versus=off]", "click", () => reload({ [`${slot}_versus`]: "" }, `list-${slot}`));

  fieldset.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  fieldset.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    read(event.dataTransfer.files[0]).catch(fail);
  });
}
