// Any word in a chart or a table opens what is known of it, and any context its whole passage.
import { whenDone } from "./jobs.js";
import { announce, fetchPage } from "./page.js";

const dialog = document.querySelector("#word-dialog");

export function showWord(word, from) {
  const { subject, lang, corpus = "", absent } = from.closest("[data-subject]").dataset;
  // Another model or corpus must not answer for one that the reader lacks.
  if (absent) return;
  const query = new URLSearchParams({ subject, lang, corpus, word });
  if (corpus) for (const { value } of document.querySelectorAll("[name=collection]:checked")) query.append("collection", value);
  return showInDialog(`/words/about?${query}`);
}

async function showInDialog(address) {
  const page = await fetchPage(address).catch(() => null);
  if (!page) return announce(document.body.dataset.offline);
  const content = page.querySelector("#word") ?? page.querySelector(".narrow-page");
  Object.assign(content.querySelector("h1"), { id: "word-title", tabIndex: -1 });
  dialog.querySelector("[data-content]").replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  content.querySelector("h1").focus();
  completeNeighbours(content);
}

/** Those of a model whose words are still being listed are partial. */
export function completeNeighbours(root) {
  const partial = root.querySelector(".neighbours[data-job]");
  const complete = async () => {
    const whole = (await fetchPage(partial.dataset.address).catch(() => null))?.querySelector(".neighbours");
    if (whole) partial.replaceWith(whole);
  };
  if (partial) whenDone(partial.dataset.job, complete, () => partial.isConnected);
}

export function openWordsInDialog() {
  if (document.querySelector("main #word")) return;
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-word], a[href^='/data/passage?']");
    if (event.target === dialog) dialog.close();
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if ("word" in link.dataset) showWord(link.dataset.word, link);
    else showInDialog(link.href);
  });
}
