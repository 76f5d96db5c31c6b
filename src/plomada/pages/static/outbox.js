// Edits that the server hasn't confirmed. They wait in the browser's storage, so they outlive the page.
const PREFIX = "plomada-draft/";

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** One person's. An edit has its own entry, so that tabs never write over each other here. */
export class Outbox {
  // What the storage had no room for, or wasn't allowed to hold.
  #unstored = new Map();

  constructor(owner) {
    this.prefix = `${PREFIX}${owner}/`;
  }

  get outlivesPage() {
    return !this.#unstored.size;
  }

  /** The oldest first. */
  all() {
    const ids = storedKeys().filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
    return [...new Set([...ids, ...this.#unstored.keys()])].map((id) => this.get(id)).filter(Boolean).sort((one, other) => one.at - other.at);
  }

  get(id) {
    try {
      return this.#unstored.get(id) ?? JSON.parse(localStorage.getItem(this.prefix + id));
    } catch {
      return null;
    }
  }

  put(edit) {
    const whole = { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), ...edit };
    try {
      localStorage.setItem(this.prefix + whole.id, JSON.stringify(whole));
      this.#unstored.delete(whole.id);
    } catch {
      this.#unstored.set(whole.id, whole);
    }
    return whole;
  }

  remove(id) {
    this.#unstored.delete(id);
    if (storedKeys().includes(this.prefix + id)) localStorage.removeItem(this.prefix + id);
  }

  forgetOthers() {
    for (const key of storedKeys()) if (!key.startsWith(this.prefix)) localStorage.removeItem(key);
  }
}
