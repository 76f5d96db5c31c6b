// Shows what was understood of a file as soon as it is chosen. See pages/previews.py.
import { announce, element, fetchText } from "./page.js";

const reading = new WeakMap();

/** The server's own markup, in which all that came from the file is escaped. */
function understoodIn(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const problem = page.querySelector(".problem")?.textContent ?? document.body.dataset.offline;
  return page.querySelector(".understood") ?? element("p", { className: "problem" }, problem);
}

/** For a file that the server doesn't keep. `readSheet` sends it again. */
export function showAtHand(place, html, readSheet) {
  const [shown, wasChoosing] = [understoodIn(html), place.contains(document.activeElement)];
  const sheet = shown.querySelector("[data-choice]");
  sheet?.addEventListener("change", (event) => {
    event.stopPropagation();
    readSheet(sheet.value);
  });
  place.replaceChildren(shown);
  if (wasChoosing) sheet?.focus();
  return shown;
}

function say(place) {
  announce([...place.querySelectorAll(".said, .problem, .warning")].map((each) => each.textContent).join(" "));
}

/** A choice that the preview offers stands in for the form's own field of that name. */
function hideTwins(form) {
  const offered = new Set([...form.querySelectorAll("[data-choice]")].map((choice) => choice.name));
  for (const control of form.querySelectorAll("[data-rereads] .field > [name]")) {
    control.disabled = control.parentElement.hidden = offered.has(control.name);
  }
  for (const fold of form.querySelectorAll("[data-rereads]")) fold.hidden = !fold.querySelector("[name]:enabled");
}

async function preview(place, input) {
  const [form, key, focused] = [input.form, input.name, document.activeElement.id];
  const body = new FormData();
  // What was chosen about an earlier file says nothing of a new one.
  if (input.files.length) place.replaceChildren(element("p", { className: "quiet" }, place.dataset.reading));
  hideTwins(form);
  for (const [name, value] of new FormData(form)) {
    if (name === key || (typeof value === "string" && name !== "key")) body.append(name, value);
  }
  body.set("field", key);
  place.ariaBusy = "true";
  const asked = fetchText("/uploads/preview", { method: "POST", body }).catch(() => "");
  reading.set(place, asked);
  const html = await asked;
  if (reading.get(place) !== asked) return;
  place.replaceChildren(understoodIn(html));
  // From here on the form names the file, and need not send it again.
  input.value = "";
  place.ariaBusy = null;
  hideTwins(form);
  if (document.activeElement === document.body) document.getElementById(focused)?.focus();
  say(place);
  place.dispatchEvent(new Event("understood"));
}

export function previewUploads() {
  document.addEventListener("change", ({ target }) => {
    const places = [...(target.form?.querySelectorAll("[data-preview]") ?? [])];
    for (const place of places) {
      const input = [...target.form.querySelectorAll("[type=file]")].find(({ name }) => name === place.dataset.preview);
      const chosen = target === input && input.files.length;
      const settled = place.contains(target) ? target.matches("[data-choice]") : target.closest("[data-rereads]");
      if (chosen || (settled && place.querySelector(":checked[type=checkbox]"))) preview(place, input);
    }
  });
  // A form sent while its file is being read goes on by itself only if there is nothing to check.
  document.addEventListener("submit", (event) => {
    const place = event.target.querySelector("[data-preview][aria-busy=true]");
    if (!place) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (place.dataset.waiting) return;
    place.dataset.waiting = "yes";
    const goOn = () => {
      delete place.dataset.waiting;
      if (place.querySelector(".problem, .warning")) place.focus();
      else event.target.requestSubmit(event.submitter);
    };
    place.addEventListener("understood", goOn, { once: true });
  }, true);
}
