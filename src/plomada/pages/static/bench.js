// The probes' pages: the result follows each edit, and the address follows the form.
import { drawCharts } from "./charts.js";
import { editors, makeChips } from "./chips.js";
import { endDraft, movingDraft } from "./drafts.js";
import { watchJobs } from "./jobs.js";
import { addListTools } from "./list_tools.js";
import { afterPause, announce, element, fetchJson, fetchPage, rememberLists } from "./page.js";
import { addSentenceTools, copyPairHints } from "./sentences.js";

const ASK_AGAIN_AFTER = 3000;
const find = (selector) => document.querySelector(selector);
const here = () => location.pathname + location.search;
let shown = here();
let latest = 0;
let isBehind = false;
let adviceTimer;
// The server stops working on a request that was given up.
let asking = new AbortController();

function address(changes = {}) {
  const form = find("#bench");
  const query = new URLSearchParams(new FormData(form));
  for (const [name, value] of Object.entries(changes)) query.set(name, value);
  return `${form.getAttribute("action")}?${query}`.replaceAll("%2C", ",");
}

/** Shows what an address holds. The form is replaced only when asked, so that typing is never lost. */
async function show(to, { withForm = false, focus = document.activeElement.id, record = true, request } = {}) {
  const [turn, asked] = [++latest, address()];
  asking.abort();
  asking = new AbortController();
  if (record) shown = to;
  find("#result").ariaBusy = "true";
  const moveDraft = movingDraft();
  const page = await fetchPage(to, request ?? { signal: asking.signal }).catch(() => null);
  if (turn !== latest) return;
  const result = page?.querySelector("#result");
  // The same edit must be able to try again.
  if (!result) shown = "";
  if (!result) return showProblem(page?.querySelector(".problem")?.textContent ?? document.body.dataset.offline);

  // Only now, so that a reload finds the draft at the address where it was made. A named draft needs no address.
  if (record && to !== here() && !find("#bench").dataset.draft) history.pushState(null, "", to);
  if (!record) shown = here();
  for (const fold of document.querySelectorAll("#result details[open][data-fold]")) {
    result.querySelector(`[data-fold=${fold.dataset.fold}]`)?.setAttribute("open", "");
  }
  const scrolled = find("#bench").scrollTop;
  for (const part of ["#top", "#bench-heading", "#result", ...(withForm ? ["#bench"] : [])]) {
    const fresh = page.querySelector(part);
    // A link that is being clicked must not vanish from under the pointer.
    if (part === "#top" || part === "#bench-heading") updateLinks(find(part), fresh);
    else find(part).replaceWith(fresh);
  }
  if (withForm) prepareForm();
  else copyPairHints(page);
  moveDraft(page);
  // What is in the notebook is no longer unfinished.
  if (request && address() === asked) endDraft();
  isBehind = !withForm && address() !== asked;
  if (!isBehind) forgetLostOrigins(page);
  find("#bench").scrollTop = scrolled;
  drawCharts(result);
  watchJobs(result);
  if (focus && (withForm || document.activeElement === document.body)) document.getElementById(focus)?.focus({ preventScroll: true });
  announce(result.querySelector(".sentence, [data-announced]")?.textContent ?? "");
  settle();
}

/** The server says when so few of a list's words are left that it is no longer the list it began as. */
function forgetLostOrigins(page) {
  const form = find("#bench");
  for (const { dataset: { slot } } of form.querySelectorAll("[data-slot]")) {
    const served = (part) => page.querySelector(`#bench [name="${slot}_${part}"]`)?.value;
    if (!form.elements[`${slot}_from`]?.value || served("from") !== "") continue;
    for (const part of ["from", "name"]) form.elements[`${slot}_${part}`].value = served(part);
  }
}

function updateLinks(part, fresh) {
  const [links, freshLinks] = [part.querySelectorAll("a"), fresh.querySelectorAll("a")];
  if (links.length !== freshLinks.length) return part.replaceWith(fresh);
  links.forEach((link, index) => {
    link.setAttribute("href", freshLinks[index].getAttribute("href"));
    if (link.textContent !== freshLinks[index].textContent) link.replaceChildren(...freshLinks[index].childNodes);
  });
}

function showProblem(text) {
  const result = find("#result");
  result.ariaBusy = null;
  result.replaceChildren(element("p", { className: "problem", role: "alert" }, text));
}

function settle() {
  rememberLists(new URL(find("#top a[data-carries]").href).search);
  advise();
}

async function advise() {
  clearTimeout(adviceTimer);
  if (!find("#result").dataset.subject || !find("#bench").dataset.page) return;
  const [turn, form] = [latest, find("#bench")];
  const advice = await fetchJson(`/assist/advice/${form.dataset.page}?${address().split("?")[1]}`, { signal: asking.signal }).catch(() => null);
  if (!advice || turn !== latest) return;
  for (const box of form.querySelectorAll(".chips")) {
    const editor = editors.get(box);
    editor.advise(advice.lists[editor.field.name] ?? { marks: {}, suggestions: [] }, advice.preparing);
  }
  if (advice.preparing) adviseWhenDone(advice.preparing, turn);
}

/** Asks only after the job: asking for advice again would restart one that was cancelled. */
function adviseWhenDone(job, turn) {
  adviceTimer = setTimeout(async () => {
    const page = await fetchPage(`/jobs/${job}/progress`).catch(() => null);
    const state = page?.querySelector(".progress")?.dataset.state;
    if (turn !== latest) return;
    if (state === "running") adviseWhenDone(job, turn);
    else if (state === "done") advise();
  }, ASK_AGAIN_AFTER);
}

function prepareForm() {
  const form = find("#bench");
  const reload = (changes, focus) => show(address(changes), { withForm: true, focus });
  form.querySelectorAll(".chips").forEach(makeChips);
  form.querySelectorAll("[data-slot]").forEach((fieldset) => addListTools(fieldset, { reload }));
  const follow = afterPause(60, () => form.isConnected && address() !== shown && show(address()));
  addSentenceTools(form, { follow, open: (to) => show(to, { withForm: true }) });
  form.addEventListener("change", ({ target }) => {
    isBehind = true;
    if (target.matches("[data-reload]")) reload();
    else follow();
  });
  form.addEventListener("input", ({ target }) => {
    isBehind = true;
    if (target.type === "range") target.nextElementSibling.textContent = target.value;
  });
  form.addEventListener("submit", (event) => {
    if (!("live" in form.dataset) || event.submitter?.formMethod === "post") return;
    event.preventDefault();
    follow();
  });
}

export function startBench() {
  prepareForm();
  settle();
  // Following a link within the page is a step in the history too, but changes nothing.
  addEventListener("popstate", () => here() !== shown && show(here(), { withForm: true, record: false }));
  document.addEventListener("job-done", () => show(shown || here(), { record: shown !== here() }));
  document.addEventListener("server-back", () => !shown && show(address()));
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-keep]")) return;
    event.preventDefault();
    // From the form as it is now: a word may have been added since the button was drawn.
    history.replaceState(null, "", address());
    show(address().replace("?", "/keep?"), { record: false, focus: "keep", request: { method: "POST" } });
  });
  // These links carry the lists, and so wait for an edit that the page hasn't caught up with.
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("#top a[data-carries], #bench-heading .tabs a");
    if (!link || !isBehind || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    do await show(address());
    while (isBehind && shown);
    if (!isBehind) location.assign(link.href);
  });
  document.addEventListener("click", (event) => {
    const mend = event.target.closest("a[data-mend]");
    if (!mend || mend.pathname !== location.pathname) return;
    event.preventDefault();
    if (mend.hash) find(mend.hash).focus();
    else show(mend.pathname + mend.search, { withForm: true, focus: mend.id || "result" });
  });
}
