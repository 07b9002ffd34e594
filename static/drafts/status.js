// Tells the user how saving stands, and lets them settle a conflict or see why a change was refused.

import { PREFIX, newKey } from "./criteria.js";

export class Status {
  #cards = new Map();
  #news = "";

  constructor(store, history, nameOf) {
    Object.assign(this, { store, history, nameOf });
  }

  // Shown beside "saved" for a few seconds.
  tell(news) {
    this.#news = news;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => ((this.#news = ""), this.draw()), 6000);
    this.draw();
  }

  draw() {
    const state = document.getElementById("save-state");
    if (!state) return;
    const { pending, trouble } = this.store;
    const held = [...pending].filter(([, change]) => change.conflict || change.refused);
    const words = held.length ? `Not saved: ${this.nameOf(held[0][0])} needs your attention`
      : !pending.size ? "All changes saved" : trouble ? "Not saved yet" : "Saving…";
    const text = [words, this.#news].filter(Boolean).join(" · ");
    if (state.textContent !== text) state.textContent = text;
    state.classList.toggle("unsaved", Boolean(held.length || (trouble && pending.size)));
    document.querySelector("[data-action=undo]").disabled = !this.history.undoable.length;
    document.querySelector("[data-action=redo]").disabled = !this.history.redoable.length;
    this.#drawTrouble();
    this.#drawHeld(new Map(held));
  }

  #drawTrouble() {
    const { pending, trouble, stashed } = this.store;
    const notice = document.getElementById("save-trouble");
    notice.hidden = !trouble || (!pending.size && ["offline", "failed"].includes(trouble));
    if (notice.hidden) return;
    for (const line of notice.querySelectorAll("[data-for]")) {
      line.hidden = line.dataset.for === "unkept" ? stashed : line.dataset.for !== trouble;
    }
    const text = [...pending].map(([key, { value }]) => `${this.nameOf(key)}:\n${describe(key, value)}`).join("\n\n");
    const unsaved = notice.querySelector("pre");
    if (unsaved.textContent !== text) unsaved.textContent = text;
    unsaved.parentElement.hidden = !text;
  }

  #drawHeld(held) {
    for (const [key, card] of this.#cards) {
      if (held.has(key) && card.isConnected) continue;
      card.remove();
      this.#cards.delete(key);
    }
    for (const [key, { value, conflict, refused }] of held) {
      const card = this.#cards.get(key) ?? this.#newCard(key);
      const theirs = this.store.saved[key] ?? null;
      const who = conflict === true ? "Another tab or a colleague" : conflict;
      const what = refused || `${who} also changed ${this.nameOf(key)}. Choose what to keep.`;
      const texts = { what, mine: describe(key, value, theirs), theirs: describe(key, theirs, value) };
      for (const [part, text] of Object.entries(texts)) {
        const place = card.querySelector(`[data-shown=${part}]`);
        if (place.textContent !== text) place.textContent = text;
      }
      const isChoice = document.getElementById(key)?.matches("select, [id$=_age]");
      card.querySelector("[data-choice=both]").hidden = !conflict || !value || !theirs || isChoice;
      card.querySelector("[data-choice=mine]").textContent = conflict ? "Keep mine" : "Try again";
      card.querySelector("[data-choice=theirs]").textContent = conflict ? "Use theirs" : "Discard mine";
    }
  }

  #newCard(key) {
    const card = document.getElementById("conflict").content.firstElementChild.cloneNode(true);
    const slot = document.querySelector(`[data-slot="${key}"]`);
    if (slot) slot.before(card);
    else document.getElementById("conflicts").append(card);
    card.addEventListener("click", ({ target }) => target.dataset.choice && this.#choose(key, target.dataset.choice));
    this.#cards.set(key, card);
    card.scrollIntoView({ block: "nearest" });
    return card;
  }

  // Each choice is an edit like any other, so Undo brings back what it dropped.
  #choose(key, choice) {
    const [mine, theirs] = [this.store.get(key), this.store.saved[key] ?? null];
    this.store.settle(key);
    if (choice === "mine") this.history.record([{ key, before: theirs, after: mine }]);
    else if (choice === "theirs") this.history.edit({ [key]: theirs });
    else if (key.startsWith(PREFIX)) this.history.edit({ [key]: theirs, [newKey()]: { ...mine, position: mine.position + 1e-4 } });
    else this.history.edit({ [key]: `${theirs}\n${mine}` });
  }
}

// A criterion's other parts are named where they differ from those of `other`.
function describe(key, value, other) {
  if (!value) return key.startsWith(PREFIX) ? "(removed)" : "(empty)";
  if (typeof value === "string") return value;
  const parts = ["side", "rationale", "source", "cohort"].filter((part) => value[part] !== (other?.[part] ?? ""));
  const notes = parts.map((part) => `(${part === "side" ? "list" : part}: ${value[part] || "none"})`);
  if (other && value.position !== other.position) notes.push("(in a different place)");
  return [value.text, ...notes].join("\n");
}
