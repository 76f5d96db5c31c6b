// Prompts to copy into a chat. They follow the form, so that nobody copies one that is out of date.
import { draftToSend, movingDraft } from "./drafts.js";
import { afterPause, announce, fetchPage } from "./page.js";

const form = document.querySelector("#study");
const OF_PROMPTS = form.elements.replies.dataset.fields.split(" ");
const result = document.querySelector("#result");
const ofPrompts = (read) => JSON.stringify([...form.elements].filter(({ name }) => OF_PROMPTS.includes(name)).map(read));
const promptsAsked = () => ofPrompts((field) => (field.type === "checkbox" ? field.checked : field.value.trim()));
const asSent = (field) => field.defaultValue ?? field.querySelector("[selected]")?.value;
let shown = ofPrompts((field) => (field.type === "checkbox" ? field.defaultChecked : asSent(field)?.trim()));

async function copy(button) {
  const item = button.closest("li");
  const prompt = item.querySelector("label");
  try {
    await navigator.clipboard.writeText(prompt.textContent);
  } catch {
    // Without leave to use the clipboard, the text is left selected for the keyboard.
    return getSelection().selectAllChildren(prompt);
  }
  button.textContent = button.closest(".sheet").dataset.copied;
  announce(button.textContent);
  item.querySelector("textarea")?.focus();
}

function lockIfOutOfDate() {
  const isOld = promptsAsked() !== shown;
  result.ariaBusy = isOld ? "true" : null;
  for (const button of result.querySelectorAll("[data-copy]")) button.disabled = isOld;
  for (const box of result.querySelectorAll("textarea")) box.readOnly = isOld;
  return isOld;
}

/** The replies go along, and come back whenever their prompts do. */
async function refresh() {
  if (!lockIfOutOfDate()) return;
  const [asked, moveDraft, body] = [promptsAsked(), movingDraft(), new FormData(form)];
  body.set("update", "1");
  body.set("draft", draftToSend(form));
  const page = await fetchPage(form.action, { method: "POST", body }).catch(() => null);
  if (!page?.querySelector("#result")) return;
  shown = asked;
  result.replaceChildren(...page.querySelector("#result").childNodes);
  form.elements.replies.value = page.querySelector("[name=replies]").value;
  history.replaceState(null, "", moveDraft(page));
  if (lockIfOutOfDate()) refreshSoon();
  announce(result.querySelector(".sentence, .problem")?.textContent ?? "");
}

let refreshing = Promise.resolve();
const refreshSoon = afterPause(500, () => (refreshing = refreshing.then(refresh)));
for (const type of ["input", "change"]) form.addEventListener(type, () => lockIfOutOfDate() && refreshSoon());
document.addEventListener("server-back", refreshSoon);
result.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
