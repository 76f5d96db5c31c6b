// What people type, paste, rate or correct is saved as they go. See pages/drafts.py for the server's half.
//
// A form, or any part of a page, joins with an attribute:
//   data-draft          Its draft belongs to this address, and ends when the form is sent and accepted.
//   data-draft="NAME"   The draft of that name, at whichever address of the page it is shown.
//   data-draft-stays    Sending the form doesn't end the draft. The route closes it.
//   data-no-draft       What is within stays out. Passwords and files always do, and hidden fields unless
//                       they have the attribute themselves.
// A control whose subject another tab may remove has, in `data-gone`, what to say then.
import { fieldsOnPage, isText, offerChoice, same, servedValueOf, setValue, valueOf } from "./draft_fields.js";
import { Outbox } from "./outbox.js";
import { afterPause, element, linkToDoor } from "./page.js";

const TRY_AGAIN_AFTER = 2000;
const GIVE_UP_AFTER = 15000;
// Browsers let only a short request outlive its page.
const LONGEST_PARTING_REQUEST = 20000;

const status = document.querySelector("#draft-status");
const page = JSON.parse(document.querySelector("#drafts")?.textContent ?? "null");
const outbox = page && new Outbox(page.owner);
// For each field's first control: the value `shown` there, the `base` that the server holds, and its `edit` in the outbox.
const states = new WeakMap();
const touched = new Set();
let restoring = false;
let failed = false;
let lastTyped = "";
let lastStamp = 0;
let retry;
let sending = Promise.resolve();

// By the server's clock, which says when a draft was sent or deleted.
const clockLag = page && page.now - Date.now();
const stamp = () => (lastStamp = Math.max(lastStamp + 1, Date.now() + clockLag));
const fields = () => fieldsOnPage(page.here);
// Half an emoji can be neither sent nor stored.
const asJson = (sent) => JSON.stringify(sent, (_, value) => (typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value));
const label = () => [document.querySelector("h1").textContent.trim().slice(0, 80), lastTyped].filter(Boolean).join(" · ");
const endsWhenSent = ({ holder }) => !("draftStays" in holder.dataset);
const isTheWorkItself = () => Boolean(document.querySelector("form[data-draft-stays]"));
const draftsOf = (some) => [...new Set(some.map(({ draft }) => draft))];
const editOf = (field) => outbox.get(stateOf(field).edit);

function stateOf(field) {
  const [first] = field.controls;
  if (!states.has(first)) states.set(first, { shown: servedValueOf(field), base: servedValueOf(field) });
  return states.get(first);
}

function record(field) {
  const [state, value] = [stateOf(field), valueOf(field)];
  const earlier = editOf(field);
  const edit = { name: field.draft, address: page.here, field: field.key, value, was: earlier?.was ?? [state.base, state.shown], label: label() };
  Object.assign(state, { shown: value, isUnfit: false, edit: outbox.put({ ...earlier, ...edit, at: stamp() }).id });
  touched.add(field.draft);
}

/** Looks at every field, since scripts change some without a word. */
function noteChanges({ target } = {}) {
  if (restoring) return;
  const changed = fields().filter((field) => !same(valueOf(field), stateOf(field).shown));
  if (!changed.length) return;
  if (changed.some(({ controls }) => controls.includes(target)) && isText(target) && target.value.trim()) {
    lastTyped = target.value.trim().replace(/,(?=\p{L})/gu, ", ").replace(/^(.{60}).+/su, "$1…");
  }
  changed.forEach(record);
  if (!failed) say("saving");
  saveSoon();
}

/** Puts values into their fields, and lets the page's other scripts react as if they had been typed. */
function show(wanted) {
  restoring = true;
  // Going back, the browser may have filled a field in already, without a word to the page's scripts.
  for (const [field] of wanted) if (!same(valueOf(field), stateOf(field).shown)) setValue(field, stateOf(field).shown, page.here);
  // Twice, since filling one field of a row may add the row that another was waiting for.
  const changed = [...wanted, ...wanted].flatMap(([field, value]) => {
    const controls = setValue(field, value, page.here);
    // Such as a model that was removed since. It mustn't be sent unseen.
    stateOf(field).isUnfit = !isText(field.controls[0]) && !same(valueOf(field), value);
    return controls;
  });
  // Filling a row may have added another, to this field and to its neighbours.
  for (const field of changed.length ? fields() : []) stateOf(field).shown = valueOf(field);
  restoring = false;
  for (const control of changed) {
    for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    control.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: "restored" }));
  }
  if (changed.length) offerToDiscard();
}

/** Shows what the server holds, in the fields that have no unsaved edit. */
function catchUp(held, justSaved = new Set()) {
  const wanted = [];
  for (const field of fields()) {
    const [state, value] = [stateOf(field), held[field.draft]?.[field.key]];
    if (!value || editOf(field)) continue;
    // The server may have tidied what was typed, which mustn't happen under the typist's hands.
    if (!same(value, state.base) && !justSaved.has(state.edit)) wanted.push([field, value]);
    state.base = value;
  }
  show(wanted);
}

/** Takes over the edits that an earlier page left unsaved. */
function adoptUnsaved() {
  const waiting = outbox.all();
  const wanted = fields().flatMap((field) => {
    const edit = !editOf(field) && waiting.findLast(({ name, field: key }) => name === field.draft && key === field.key);
    if (!edit) return [];
    stateOf(field).edit = edit.id;
    touched.add(field.draft);
    return [[field, edit.value]];
  });
  show(wanted);
}

function handover(shownFields) {
  const shown = {};
  for (const field of shownFields) {
    const [{ name, disabled }] = field.controls;
    shown[field.draft] ??= [];
    if (name && !disabled && !stateOf(field).isUnfit) shown[field.draft].push(field.key);
  }
  // The answer may get lost, so a later edit must also fit what is sent now.
  const asSent = (edit) => outbox.put({ ...edit, was: [...edit.was.slice(0, 3), ...edit.was.slice(3).slice(-1), edit.value] });
  const edits = outbox.all().map((edit) => (edit.field && !same(edit.was.at(-1), edit.value) ? asSent(edit) : edit));
  return { owner: page.owner, edits, shown };
}

async function send(withWays = false) {
  clearTimeout(retry);
  const handed = { ...handover(fields()), ways_from: withWays ? page.here : "" };
  const body = asJson(handed);
  const options = { method: "POST", body, headers: { "Content-Type": "application/json" }, keepalive: body.length < LONGEST_PARTING_REQUEST };
  const response = await fetch("/assist/drafts", { ...options, signal: AbortSignal.timeout(GIVE_UP_AFTER + body.length / 20) }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer?.held) {
    if (!failed && !outbox.all().length) return;
    failed = true;
    const isOutside = response?.status === 401 || answer?.error?.code === "drafts-of-another";
    say("unsaved", isOutside && document.body.dataset.rejoin ? linkToDoor() : answer?.error ? `${status.dataset.refused} ${answer.error.message}` : undefined);
    retry = setTimeout(save, TRY_AGAIN_AFTER);
    return;
  }
  const saved = new Set();
  for (const { id, at } of handed.edits.filter(({ id }) => !answer.refused.includes(id))) {
    if (outbox.get(id)?.at === at) outbox.remove(id);
    saved.add(id);
  }
  catchUp(answer.held, saved);
  const clashes = offerBothVersions(answer);
  const gone = fields().find((field) => field.controls[0].dataset.gone && saved.has(stateOf(field).edit) && !answer.held[field.draft]?.[field.key]);
  if (clashes) say("clash");
  else if (gone) say("unsaved", gone.controls[0].dataset.gone);
  else if (fields().some(editOf)) say("saving");
  else if (failed || status.dataset.state === "saving" || status.dataset.state === "clash") say("saved", status.dataset[isTheWorkItself() ? "saved" : "drafted"]);
  if (answer.ways) showWaysBack(new DOMParser().parseFromString(answer.ways, "text/html").querySelector("#unfinished"));
  if (failed) document.dispatchEvent(new Event("server-back"));
  failed = false;
}

// One at a time, so that an older text never lands after a newer.
const save = ({ withWays } = {}) => (sending = sending.then(() => send(withWays)));
const saveIfWaiting = () => outbox.all().length && save();
const saveSoon = afterPause(500, saveIfWaiting);

function say(state, content = status.dataset[state]) {
  // Where the result follows each edit, "saved" would be mistaken for keeping it.
  const isQuiet = state === "saving" || (state === "saved" && !failed && fields().every(({ holder }) => "live" in holder.dataset));
  if (status.dataset.state === state && status.textContent === (content?.textContent ?? content)) return;
  status.dataset.state = state;
  status.replaceChildren(isQuiet ? "" : content);
}

/** Where another tab changed the same field, both versions stay until the person picks one. */
function offerBothVersions({ refused, held }) {
  const clashing = fields().filter((field) => refused.includes(stateOf(field).edit));
  const offers = clashing.map((field) => {
    const [theirs, state] = [held[field.draft][field.key], stateOf(field)];
    if (state.offer?.isConnected && same(state.theirs, theirs)) return state.offer;
    const settle = (keepMine) => () => {
      outbox.remove(stateOf(field).edit);
      stateOf(field).base = theirs;
      if (keepMine) record(field);
      else show([[field, theirs]]);
      save();
    };
    return Object.assign(state, { theirs, offer: offerChoice(field.controls.at(-1), theirs, status.dataset, settle) }).offer;
  });
  for (const offer of document.querySelectorAll(".clash")) if (!offers.includes(offer)) offer.remove();
  return offers.length;
}

function showWaysBack(ways) {
  const [shown, drafts] = [document.querySelector("#unfinished"), draftsOf(fields())];
  for (const way of ways.querySelectorAll("[data-leads-to]")) way.hidden = drafts.includes(way.dataset.leadsTo);
  if (ways.textContent.trim() !== shown.textContent.trim()) shown.replaceWith(ways);
}

function offerToDiscard() {
  const offer = document.querySelector("#draft-restored");
  const names = draftsOf(fields().filter(endsWhenSent));
  if (!offer.hidden || !names.length || isTheWorkItself()) return;
  offer.append(...names.map((value) => element("input", { type: "hidden", name: "discarded", value })));
  offer.hidden = false;
}

/** The value of the field `draft`, with which a form that is posted brings its unsaved edits along. */
export function draftToSend(form) {
  noteChanges();
  const own = fields().filter(({ controls }) => controls[0].form === form);
  return own.length ? asJson({ ...handover(own), own: own.flatMap((field) => stateOf(field).edit ?? []), ending: draftsOf(own.filter(endsWhenSent)) }) : null;
}

/** While its edits can't be saved, a form stays on the page. */
function handOverWithForm(event) {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || (submitter?.getAttribute("formmethod") ?? form.method) !== "post") return;
  // Someone who leaves a workshop and erases their work.
  if (submitter?.name === "erase") outbox.all().forEach(({ id }) => outbox.remove(id));
  const [handed, clash] = [draftToSend(form), document.querySelector(".clash button")];
  if (!handed) return;
  if (!clash && !failed) return form.addEventListener("formdata", ({ formData }) => formData.set("draft", handed), { once: true });
  event.preventDefault();
  if (clash) clash.focus();
  else save().then(() => failed || form.requestSubmit(submitter));
}

/** For work that is finished without sending its form. */
export function endDraft(name = page.here) {
  if (!touched.delete(name)) return false;
  for (const edit of outbox.all()) if (edit.name === name) outbox.remove(edit.id);
  outbox.put({ name, address: name, closes: true, at: stamp() });
  saveSoon();
  return true;
}

/**
 * For a page whose address follows its form. Call it before asking for the new result, and call what it
 * returns with the page that came: the draft then moves to that address, which holds what was sent,
 * and the address is returned.
 */
export function movingDraft() {
  noteChanges();
  const sent = new Map(fields().map((field) => [field.controls[0], valueOf(field)]));
  return (fresh) => {
    const arrived = JSON.parse(fresh.querySelector("#drafts")?.textContent ?? "null");
    const left = page.here;
    if (!arrived) return;
    Object.assign(page, { here: arrived.here, held: arrived.held });
    document.querySelector("#top [hreflang]").href = fresh.querySelector("#top [hreflang]").getAttribute("href");
    document.querySelector("#draft-restored").replaceWith(fresh.querySelector("#draft-restored"));
    const own = fields().filter(({ holder }) => !holder.dataset.draft);
    if (page.here !== left && endDraft(left)) {
      outbox.put({ name: page.here, address: page.here, label: label(), at: stamp() });
      touched.add(page.here);
      for (const field of own) {
        // What has no name isn't sent, so no address holds it.
        const value = field.controls[0].name ? sent.get(field.controls[0]) : [""];
        if (value) states.set(field.controls[0], { shown: value, base: value });
      }
    }
    fields().forEach(stateOf);
    noteChanges();
    return page.here;
  };
}

const takeEarlyEdits = () => document.dispatchEvent(new Event("listening"));

export function startDrafts() {
  if (!page) return takeEarlyEdits();
  // In a workshop, the next person at this browser must find nothing of the last one's.
  if (document.body.dataset.rejoin) outbox.forgetOthers();
  for (const field of fields()) {
    stateOf(field);
    // Going back, a browser would put what was typed then over what has been saved since.
    if (!endsWhenSent(field)) field.controls.forEach((control) => control.setAttribute("autocomplete", "off"));
  }
  showWaysBack(document.querySelector("#unfinished"));
  for (const name of Object.keys(page.held)) touched.add(name);
  for (const type of ["input", "change"]) addEventListener(type, noteChanges);
  addEventListener("submit", handOverWithForm);
  // Before a draft is shown, so that it doesn't go over what was just typed.
  takeEarlyEdits();
  catchUp(page.held);
  // Only the server knows whether they were sent or deleted in the meantime.
  if (outbox.all().length) {
    save({ withWays: true }).then(() => {
      adoptUnsaved();
      if (!failed) saveIfWaiting();
    });
  }
  addEventListener("online", saveIfWaiting);
  addEventListener("focus", () => fields().length && save());
  addEventListener("pageshow", ({ persisted }) => persisted && save());
  addEventListener("pagehide", () => outbox.all().length && send());
  document.addEventListener("visibilitychange", () => document.hidden && outbox.all().length && send());
  addEventListener("beforeunload", (event) => failed && !outbox.outlivesPage && event.preventDefault());
}
