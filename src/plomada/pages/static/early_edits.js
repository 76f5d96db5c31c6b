// A page can be used before its modules have arrived. They hear of those edits once they are `listening`.
// This is no module, so that it runs before the page shows.
{
  const [edited, heard] = [new Set(), new AbortController()];
  for (const type of ["input", "change"]) addEventListener(type, ({ target }) => edited.add(target), { capture: true, signal: heard.signal });
  document.addEventListener("listening", () => {
    heard.abort();
    for (const control of edited) for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  });
}
