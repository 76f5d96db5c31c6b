// Draws the Vega-Lite specifications that the server puts in the page.
import { element } from "./page.js";
import { showWord } from "./word.js";

const NARROW_UP_TO = 500;
const views = new Map();
let library;

function loadLibrary() {
  library ??= new Promise((onload, onerror) => {
    document.head.append(element("script", { src: "/assets/vega.js", onload, onerror }));
  });
  return library;
}

async function draw(chart, width) {
  const size = width > NARROW_UP_TO ? "wide" : "narrow";
  if (!width || chart.dataset.size === size) return;
  chart.dataset.size = size;
  const spec = JSON.parse(chart.querySelector("script").textContent)[size];
  // Held open while it is drawn, so that the page doesn't jump.
  const { left, right, top, bottom } = spec.padding;
  const canvas = element("div", { className: size, ariaHidden: "true" });
  canvas.style.aspectRatio = `${spec.width + left + right} / ${spec.height + top + bottom}`;
  chart.querySelector("div")?.remove();
  chart.append(canvas);
  await loadLibrary();
  // `ast` interprets expressions, where the page's policy forbids evaluating them.
  const options = { actions: false, renderer: "svg", ast: true, defaultStyle: false, tooltip: { theme: "plomada" } };
  const embedded = await window.vegaEmbed(canvas, spec, options);
  // Vega names its parts in English. The page describes the chart, in the reader's language.
  for (const part of [canvas, ...canvas.querySelectorAll("[aria-roledescription]")]) {
    for (const name of ["role", "aria-label", "aria-roledescription"]) part.removeAttribute(name);
  }
  embedded.view.addEventListener("click", (_, item) => item?.datum?.word && showWord(item.datum.word, chart));
  views.get(chart)?.finalize();
  views.set(chart, embedded);
}

// A folded chart has no width, and is drawn when it opens.
const sizes = new ResizeObserver((entries) => entries.forEach((entry) => draw(entry.target, entry.contentRect.width)));

export function drawCharts(root) {
  for (const [chart, embedded] of views) {
    if (chart.isConnected) continue;
    sizes.unobserve(chart);
    embedded.finalize();
    views.delete(chart);
  }
  for (const chart of root.querySelectorAll(".chart")) {
    draw(chart, chart.clientWidth);
    sizes.observe(chart);
  }
}
