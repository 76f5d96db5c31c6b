// On the pages with a `ListForm`: marks and suggestions for each list, once the result has caught up with it.
import { editors } from "./chips.js";
import { whenDone } from "./jobs.js";
import { address, untilNextEdit } from "./live_form.js";
import { fetchJson } from "./page.js";

async function advise() {
  const [form, signal] = [document.querySelector("#bench"), untilNextEdit()];
  if (!document.querySelector("#result").dataset.subject) return;
  const advice = await fetchJson(`/assist/advice/${form.dataset.page}?${address().split("?")[1]}`, { signal }).catch(() => null);
  if (!advice || signal.aborted) return;
  for (const box of form.querySelectorAll(".chips")) {
    const editor = editors.get(box);
    editor.advise(advice.lists[editor.field.name] ?? { marks: {}, suggestions: [] }, advice.preparing);
  }
  if (advice.preparing) whenDone(advice.preparing, advise, () => !signal.aborted);
}

/** The server says when so few of a list's words are left that it is no longer the list it began as. */
function forgetLostOrigins(page) {
  const form = document.querySelector("#bench");
  for (const { dataset: { slot } } of form.querySelectorAll("[data-slot]")) {
    const served = (part) => page.querySelector(`#bench [name="${slot}_${part}"]`)?.value;
    if (!form.elements[`${slot}_from`]?.value || served("from") !== "") continue;
    for (const part of ["from", "name"]) form.elements[`${slot}_${part}`].value = served(part);
  }
}

document.addEventListener("result-shown", ({ detail: { page, isBehind } }) => {
  if (!isBehind) forgetLostOrigins(page);
  advise();
});
advise();
