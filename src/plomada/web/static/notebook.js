// Fetches an entry's charts and tables when it is unfolded, so that a long notebook stays a small page.
import { drawCharts } from "./charts.js";
import { element, fetchPage } from "./page.js";

async function fill(fold) {
  if (!fold.open || fold.ariaBusy || fold.querySelector(".evidence")) return;
  fold.ariaBusy = "true";
  const page = await fetchPage(fold.dataset.evidence).catch(() => null);
  // A proxy answers for a stopped server, with a page of its own.
  const failure = page?.querySelector("#main") ? fold.closest("form").dataset.gone : document.body.dataset.offline;
  const content = page?.querySelector(".evidence") ?? element("p", { className: "problem", role: "alert" }, failure);
  fold.lastElementChild.replaceWith(content);
  fold.ariaBusy = null;
  drawCharts(fold);
}

for (const fold of document.querySelectorAll("[data-evidence]")) {
  fold.addEventListener("toggle", () => fill(fold));
  fill(fold);
}
