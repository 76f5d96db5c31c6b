// A box of comma-separated words, edited as chips. The box itself stays the form's field.
import { afterPause, element, fetchJson, formOf } from "./page.js";

const SEPARATOR = /[,;\t\n\r]/;
const OPEN_QUOTE = /^\s*["“«][^"”»]*$/;
const SIGNS = { unknown: "?", rare: "!" };

export const editors = new WeakMap();

const quoted = (word) => (/[,;"“”„«»]|^['‘’‚[]/.test(word) ? `"${word.replaceAll('"', '""')}"` : word);

/** Enough for what `quoted` wrote, and for when the server, whose reading counts, is away. */
const splitHere = (text) =>
  [...text.matchAll(/ *"((?:[^"]|"")*)"(?= *(?:[,;\t\n\r]|$))|[^,;\t\n\r]+/g)].map(([bare, inQuotes]) => (inQuotes?.replaceAll('""', '"') ?? bare).trim()).filter(Boolean);

let isPressed = false;
for (const type of ["mousedown", "mouseup", "keydown"]) addEventListener(type, () => (isPressed = type === "mousedown"), true);

/** A new chip may move what is being clicked, so it waits for the button to come up. A menu only says what was chosen. */
function afterPress(action) {
  if (!isPressed) return action();
  const over = new AbortController();
  for (const type of ["mouseup", "input"]) addEventListener(type, () => (over.abort(), action()), { capture: true, signal: over.signal });
}

class Chips {
  constructor(box) {
    this.texts = box.dataset;
    this.field = box.querySelector("textarea");
    // The box may have been typed in before this script arrived.
    this.words = this.field.value === this.field.defaultValue ? JSON.parse(box.dataset.words) : splitHere(this.field.value);
    this.unsplit = [];
    this.marks = new Map();
    this.list = element("ul");
    this.input = element("input", { id: this.field.id, placeholder: this.texts.add, autocomplete: "off", dir: "auto" });
    Object.assign(this.input, { ariaLabel: `${this.texts.add} ${this.field.ariaLabel}`, autocapitalize: "none", enterKeyHint: "enter" });
    // A half-typed word is a draft too, though never part of the work itself.
    this.input.dataset.draftAs = `${this.field.name}:typing`;
    if (box.closest("[data-draft-stays]")) this.input.dataset.draft = "";
    this.hint = element("p", { className: "quiet hint", role: "status" });
    this.offers = element("p", { className: "offers" });
    Object.assign(this.field, { hidden: true, id: "" });
    const well = element("div", { className: "well" }, this.list, this.input);
    box.append(well, this.hint, this.offers);
    well.addEventListener("click", ({ target }) => target === well && this.input.focus());
    this.listen();
    this.render();
  }

  listen() {
    const { input } = this;
    const checkSoon = afterPause(350, () => this.checkTyped());
    input.addEventListener("input", () => {
      this.hint.textContent = "";
      if (SEPARATOR.test(input.value) && !OPEN_QUOTE.test(input.value)) this.commit();
      else checkSoon();
    });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) {
        event.preventDefault();
        this.commit();
      } else if (event.key === "Backspace" && !input.value && !event.repeat) {
        this.list.querySelector("li:last-child button")?.focus();
      }
    });
    input.addEventListener("paste", (event) => {
      // A one-line field would turn a pasted column into one long phrase.
      const text = event.clipboardData.getData("text");
      if (!SEPARATOR.test(text)) return;
      event.preventDefault();
      this.commit(input.value.slice(0, input.selectionStart) + text + input.value.slice(input.selectionEnd));
    });
    input.addEventListener("change", (event) => event.stopPropagation());
    // Going to another tab or window blurs it too, and must leave a half-typed word as it is.
    input.addEventListener("blur", () => document.activeElement !== input && afterPress(() => this.commit()));
    this.field.form.addEventListener("submit", () => this.commit(), true);
    this.field.addEventListener("draft-restored", () => {
      this.words = splitHere(this.field.value);
      this.render();
    });
  }

  async commit(text = this.input.value) {
    if (!text) return;
    this.input.value = this.hint.textContent = "";
    const plain = text.trim().replace(/[,;]$/, "").normalize("NFC");
    if (/^([\p{L}\p{N}/-]+( [\p{L}\p{N}/-]+)*)?$/u.test(plain)) return this.add(plain ? [plain] : []);
    // The form may be sent, or the page left, before the server has split the text.
    this.unsplit.push(text);
    this.write();
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
    const words = await fetchJson("/assist/split", formOf({ text })).catch((error) => {
      if (error.message === document.body.dataset.offline) return splitHere(text);
      [this.input.value, this.hint.textContent] = [text.replace(/[\t\n\r]+/g, ","), error.message];
      return [];
    });
    this.unsplit.splice(this.unsplit.indexOf(text), 1);
    this.add(words);
  }

  async checkTyped() {
    const word = this.input.value.trim();
    const { subject, lang } = document.querySelector("#result")?.dataset ?? {};
    if (!subject || word.length < 3) return;
    const { mark } = await fetchJson(`/assist/typing?${new URLSearchParams({ subject, lang, word })}`).catch(() => ({}));
    if (mark && word === this.input.value.trim()) this.hint.textContent = `${word}: ${this.texts[mark]}`;
  }

  add(words) {
    this.set([...this.words, ...words.filter((word) => !this.words.includes(word))]);
  }

  set(words) {
    const isSame = words.join("\n") === this.words.join("\n");
    this.words = words;
    this.write();
    if (!isSame) this.render();
    this.field.dispatchEvent(new Event("change", { bubbles: true }));
  }

  write() {
    this.field.value = [...this.words.map(quoted), ...this.unsplit].join(",");
  }

  render() {
    this.list.replaceChildren(...this.words.map((word, index) => this.chip(word, index)));
    this.showMarks();
  }

  chip(word, index) {
    const remove = element("button", { type: "button", ariaLabel: `${this.texts.remove} ${word}`, tabIndex: index ? -1 : 0 }, "×");
    const buttons = () => this.list.querySelectorAll("button");
    remove.addEventListener("click", () => {
      this.set(this.words.filter((_, place) => place !== index));
      (buttons()[index] ?? this.input).focus();
    });
    // One stop for Tab; the arrows move within the list.
    remove.addEventListener("keydown", ({ key }) => {
      if (key === "Backspace" || key === "Delete") remove.click();
      if (key === "ArrowLeft") buttons()[index - 1]?.focus();
      if (key === "ArrowRight") (buttons()[index + 1] ?? this.input).focus();
    });
    return element("li", {}, element("bdi", {}, word), element("span", { className: "sign" }), remove);
  }

  showMarks() {
    this.words.forEach((word, index) => {
      const [chip, mark] = [this.list.children[index], this.marks.get(word)];
      Object.assign(chip, { className: mark ?? "", title: mark ? this.texts[mark] : "" });
      const sign = [element("span", { ariaHidden: "true" }, SIGNS[mark]), element("span", { className: "unseen" }, this.texts[mark])];
      chip.querySelector(".sign").replaceChildren(...(mark ? sign : []));
    });
  }

  advise({ marks, suggestions }, preparing) {
    this.marks = new Map(Object.entries(marks));
    this.showMarks();
    const hadFocus = this.offers.contains(document.activeElement);
    const offers = suggestions.map((word) => {
      const offer = element("button", { type: "button", ariaLabel: `${this.texts.suggest} ${word}` }, `+ ${word}`);
      offer.addEventListener("click", () => this.add([word]));
      return offer;
    });
    const { suggested, partial, preparing: awaited } = this.texts;
    const label = offers.length ? (preparing ? partial : suggested) : preparing && awaited;
    this.offers.replaceChildren(...(label ? [element("span", { className: "quiet" }, label)] : []), ...offers);
    if (hadFocus) (offers[0] ?? this.input).focus({ preventScroll: true });
  }
}

export function makeChips(box) {
  editors.set(box, new Chips(box));
}
