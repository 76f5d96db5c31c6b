// The sentence pages' own controls: examples, imported blanks, and rows of pairs.
import { afterPause, element, fetchJson, formOf } from "./page.js";
import { showAtHand } from "./uploads.js";

const rowsOf = (root) => [...root.querySelectorAll(".pairs li")];
const isEmpty = (row) => [...row.querySelectorAll("textarea")].every((box) => !box.value.trim());

export function addSentenceTools(form, { follow, open }) {
  const on = (selector, action) =>
    form.querySelector(selector)?.addEventListener("change", (event) => {
      event.stopPropagation();
      action(event.target);
    });
  on("[data-example]", (select) => open(select.value));
  on("[data-blanks]", (select) => {
    if (select.value) form.elements.text.value = select.value;
    follow();
  });
  async function readBlanks(file, sheet = "") {
    const [said, select] = [form.querySelector(".writing [data-said]"), form.querySelector("[data-blanks]")];
    try {
      const { blanks, preview, next } = await fetchJson("/assist/blanks", formOf({ file, sheet }));
      const shown = showAtHand(said, preview, (other) => readBlanks(file, other));
      if (!blanks.length) return;
      select.replaceChildren(select.options[0], ...blanks.map((blank) => new Option(blank)));
      shown.append(element("p", {}, next));
      if (!sheet) select.focus();
    } catch (error) {
      said.replaceChildren(element("p", { className: "problem" }, error.message));
    }
  }
  on("[data-blanks-file]", ({ files: [file] }) => readBlanks(file));

  const followSoon = afterPause(1200, follow);
  form.addEventListener("input", ({ target }) => {
    if (target.matches("[data-typed]")) followSoon();
    const last = rowsOf(form).at(-1);
    if (!last || isEmpty(last)) return;
    // There is always an empty row to write in.
    const fresh = last.cloneNode(true);
    fresh.querySelectorAll("textarea").forEach((box) => (box.value = ""));
    fresh.querySelector(".pair-hint").textContent = "";
    last.after(fresh);
  });
  form.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-remove-pair]")) return;
    const row = target.closest("li");
    row.nextElementSibling.querySelector("textarea").focus();
    row.remove();
    follow();
  });
}

/** The server leaves empty rows out, so its hints belong to the rows that have text. */
export function copyPairHints(page) {
  const hints = [...page.querySelectorAll(".pair-hint")].map((hint) => hint.textContent);
  for (const row of rowsOf(document)) {
    const [hint, text] = [row.querySelector(".pair-hint"), isEmpty(row) ? "" : (hints.shift() ?? "")];
    if (hint.textContent !== text) hint.textContent = text;
  }
}
