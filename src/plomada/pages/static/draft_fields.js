// The controls that belong to drafts, gathered into fields, and their values as lists of texts.
import { element } from "./page.js";

const CONTROLS = "textarea, select, input:not([type=password], [type=file], [type=submit], [type=button])";

const holderOf = (control) => control.closest("[data-draft]") ?? (control.form?.matches("[data-draft]") ? control.form : null);
const isChoice = (control) => control.type === "checkbox" || control.type === "radio";
export const isText = (control) => control.matches("textarea, [type=text], input:not([type])");

/** Each field's draft, key and controls. A draft without a name of its own is called by the address `here`. */
export function fieldsOnPage(here) {
  const found = new Map();
  for (const control of document.querySelectorAll(CONTROLS)) {
    const [holder, name] = [holderOf(control), control.name || control.dataset.draftAs];
    const isCarried = control.type === "hidden" && !control.matches("[data-slot] *, [data-draft]");
    // What was chosen about one file says nothing of the next.
    if (!holder || !name || isCarried || control.closest("[data-no-draft], [data-preview]")) continue;
    const [draft, key] = [holder.dataset.draft || here, control.type === "checkbox" ? `${name}\t${control.value}` : name];
    const id = JSON.stringify([draft, key]);
    if (!found.has(id)) found.set(id, { draft, key, holder, controls: [] });
    found.get(id).controls.push(control);
  }
  return [...found.values()];
}

export const valueOf = ({ controls }) => controls.filter((each) => !isChoice(each) || each.checked).map((each) => each.value);

/** As the server wrote it, whatever the browser or a person has put there since. */
export const servedValueOf = ({ controls }) =>
  controls
    .filter((each) => !isChoice(each) || each.defaultChecked)
    .map((each) => (each.options ? (([...each.options].find((one) => one.defaultSelected) ?? each.options[0])?.value ?? "") : isChoice(each) ? each.value : each.defaultValue));

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Returns the controls that changed. A choice that the page no longer offers is left alone. */
export function setValue(field, values, here) {
  const changed = [];
  // A page of rows adds one whenever the last is filled.
  const latest = () => (values.length > 1 ? fieldsOnPage(here).find(({ controls }) => controls[0] === field.controls[0]) : field).controls;
  let controls = latest();
  for (let place = 0; place < controls.length; place++) {
    const [control, value] = [controls[place], values[place] ?? ""];
    if (isChoice(control)) {
      if (control.checked === values.includes(control.value)) continue;
      control.checked = !control.checked;
    } else {
      if (control.value === value || (control.options && ![...control.options].some((each) => each.value === value))) continue;
      control.value = value;
    }
    changed.push(control);
    control.dispatchEvent(new Event("draft-restored"));
    control.dispatchEvent(new Event("input", { bubbles: true }));
    controls = latest();
  }
  return changed;
}

/** Shows another tab's version under a control. `settle(keepMine)` makes what each button does. */
export function offerChoice(control, theirs, texts, settle) {
  const button = (text, keepMine) => element("button", { type: "button", className: "small", onclick: settle(keepMine) }, text);
  const quoted = isText(control) ? [element("blockquote", { dir: "auto", tabIndex: 0 }, theirs.join("\n"))] : [];
  const buttons = element("p", { className: "actions" }, button(texts.useTheirs, false), button(texts.useMine, true));
  const offer = element("div", { className: "problem clash" }, element("p", {}, texts.theirs), ...quoted, buttons);
  (control.closest(".chips, .segments, label, .named") ?? control).after(offer);
  offer.scrollIntoView({ block: "nearest" });
  return offer;
}
