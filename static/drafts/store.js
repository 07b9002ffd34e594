// The draft as this page knows it: what the server last said, and the changes that it has not accepted yet.
// Those are also written to the browser's storage, so that they survive a crash, a reload or a lost connection.

const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 2000;
const POLL_MS = 4000;
const TIMEOUT_MS = 45000;
const KEEPALIVE_CHARACTERS = 15000; // A request that outlives its page may carry 64 KB.

export function same(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return (one || null) === (other || null);
  return Object.keys(one).every((name) => one[name] === other[name]);
}

export class Store extends EventTarget {
  // By key: { value, bases, overrules }, and `conflict` or `refused` while it waits for the user.
  pending = new Map();
  // "", or why saving fails: "offline", "signed-out", "forbidden" or "failed".
  trouble = "";
  stashed = true;
  #timer;
  #waitingSince = 0;
  #queue = Promise.resolve();

  constructor(state, url) {
    super();
    Object.assign(this, { url, page: state.page, saved: state.cells, revision: state.revision });
    this.stashPrefix = state.stash;
    this.stashKey = state.stash + Math.random().toString(36).slice(2);
    this.leftovers = state.editable ? this.#storage((storage) => Object.keys(storage)) ?? [] : [];
  }

  get(key) {
    return this.pending.has(key) ? this.pending.get(key).value : this.saved[key] ?? null;
  }

  keys() {
    return [...new Set([...Object.keys(this.saved), ...this.pending.keys()])].filter((key) => this.get(key));
  }

  get unsent() {
    return [...this.pending].filter(([, change]) => !change.conflict && !change.refused);
  }

  set(key, value) {
    const change = this.pending.get(key) ?? { bases: [this.saved[key] ?? null] };
    this.pending.set(key, { ...change, value: value || null, refused: "" });
    this.#stash();
    this.#waitingSince ||= Date.now();
    this.#syncIn(Date.now() - this.#waitingSince > LONGEST_WAIT_MS && !this.trouble ? 0 : PAUSE_MS);
  }

  // The user has seen the other text, so their next value may replace it.
  settle(key) {
    const theirs = this.saved[key] ?? null;
    this.pending.set(key, { value: this.get(key), bases: [theirs], overrules: true });
    this.set(key, this.get(key));
  }

  start() {
    this.#adoptLeftovers();
    this.#syncIn(this.pending.size ? 0 : POLL_MS);
  }

  // One request at a time. With `redraw`, the server sends its parts of the page even if the text is unchanged.
  sync({ redraw = false } = {}) {
    clearTimeout(this.#timer);
    this.#queue = this.#queue.catch(reportError).then(() => this.#exchange(redraw));
    return this.#queue;
  }

  #syncIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (document.hidden && !this.unsent.length ? this.#syncIn(POLL_MS) : this.sync()), delay);
  }

  async #exchange(redraw) {
    const changes = this.unsent.map(([key, { value, bases, overrules }]) => ({ key, value, bases, overrules }));
    this.#waitingSince = 0;
    // If no answer comes, the server may hold any of the values sent so far.
    for (const { key, value, bases } of changes) {
      const tried = bases.some((base) => same(base, value)) ? bases : [...bases, value];
      this.pending.get(key).bases = tried.length > 12 ? [...tried.slice(0, 3), ...tried.slice(-9)] : tried;
    }
    this.#stash();
    const { status, answer } = await this.#post({ page: this.page, revision: redraw ? 0 : this.revision, changes });
    this.trouble = answer ? "" : { 0: "offline", 401: "signed-out", 403: "forbidden", 404: "forbidden" }[status] ?? "failed";
    if (answer?.cells) this.#accept(changes, answer);
    else if (status >= 400 && status < 500) for (const { key, bases } of changes) this.pending.get(key).bases = bases;
    this.#adoptLeftovers();
    this.#stash();
    this.#syncIn(this.unsent.length && !this.trouble ? PAUSE_MS : POLL_MS);
    this.dispatchEvent(new CustomEvent("synced", { detail: answer ?? {} }));
  }

  async #post(message) {
    const body = JSON.stringify(message);
    try {
      const response = await fetch(this.url, {
        method: "POST",
        body,
        headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), "HX-Request": "true" },
        keepalive: body.length < KEEPALIVE_CHARACTERS,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { status: response.status, answer: response.ok ? await response.json() : null };
    } catch {
      return { status: 0, answer: null };
    }
  }

  #accept(sent, answer) {
    Object.assign(this, { saved: answer.cells, revision: answer.revision });
    for (const { key, value, bases } of sent) {
      const change = this.pending.get(key);
      if (answer.conflicts.includes(key)) Object.assign(change, { bases, conflict: answer.colleague || true });
      else if (answer.refused[key]) Object.assign(change, { bases, refused: same(change.value, value) && answer.refused[key] });
      else if (same(change.value, value)) this.pending.delete(key);
      else Object.assign(change, { bases: [value], overrules: false });
    }
    for (const [key, change] of this.pending) {
      if (change.conflict && same(change.value, this.saved[key])) this.pending.delete(key);
    }
  }

  #stash() {
    this.stashed = this.#storage((storage) => {
      if (this.pending.size) storage.setItem(this.stashKey, JSON.stringify([...this.pending]));
      else storage.removeItem(this.stashKey);
      return true;
    });
  }

  // Changes that earlier pages left unsaved. Two that touch one cell take turns, so the second meets a conflict.
  #adoptLeftovers() {
    this.leftovers = this.leftovers.filter((name) => {
      if (!name.startsWith(this.stashPrefix)) return false;
      const changes = this.#storage((storage) => JSON.parse(storage.getItem(name))) ?? [];
      if (changes.some(([key]) => this.pending.has(key))) return true;
      for (const [key, { value, bases }] of changes) this.pending.set(key, { value, bases });
      this.#stash();
      if (this.stashed) this.#storage((storage) => storage.removeItem(name));
      return false;
    });
  }

  #storage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }
}
