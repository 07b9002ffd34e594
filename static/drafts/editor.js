// Connects the page of a draft to its store: typing, buttons, keys, and leaving.

import { announce, fit, selectBlank, show } from "./boxes.js";
import { Criteria, PREFIX, withoutBullets } from "./criteria.js";
import { enableDragging } from "./dragging.js";
import { History } from "./history.js";
import { forgetSubmitted } from "./keep.js";
import { setUpComments, setUpPasting } from "./panels.js";
import { Status } from "./status.js";
import { Store } from "./store.js";

const root = document.getElementById("editor");
const state = JSON.parse(document.getElementById("draft-state").textContent);
const store = new Store(state, root.dataset.sync);
const history = new History(store, draw);
const criteria = new Criteria(store, history);
const nameOf = (key) => state.labels[key]?.replace(/^./, (first) => first.toLowerCase()) ?? criteria.names.get(key) ?? "a criterion";
const status = new Status(store, history, nameOf);
const commentOn = setUpComments(store, nameOf);
const pasteInto = setUpPasting(store, history, status);
const keyAt = (element) => element.closest("[data-key]")?.dataset.key;
const sideAt = (element) => element.closest("[data-side]").dataset.side;

function draw() {
  for (const box of root.querySelectorAll("[data-field]")) show(box, store.get(box.id) ?? "");
  document.getElementById("draft-title").textContent = store.get("title")?.trim() || "Untitled draft";
  criteria.draw();
  status.draw();
}

function drawSlots(slots) {
  for (const slot of document.querySelectorAll("[data-slot]")) {
    const html = slots[slot.dataset.slot] ?? "";
    if (slot.drawn === html) continue;
    if (slot.contains(document.activeElement)) slot.closest(".cell, .card")?.querySelector("textarea, select")?.focus({ preventScroll: true });
    slot.innerHTML = slot.drawn = html;
  }
}

store.addEventListener("synced", ({ detail: { slots, colleague } }) => {
  draw();
  if (slots) drawSlots(slots);
  if (colleague) status.tell(`${colleague} edited this draft last`);
});

function turn(direction) {
  const key = history[direction]();
  if (key === null) status.tell("That step was skipped, because the text has been changed elsewhere since");
  if (!key) return;
  (criteria.box(key) ?? document.getElementById(key))?.focus();
  announce(direction === "undo" ? "Undone." : "Redone.");
}

function applyFix({ cell: key, old, new: text }) {
  const now = store.get(key);
  if ((key.startsWith(PREFIX) ? now?.text : now ?? "") !== old) return status.tell("The text has changed since that was offered");
  history.edit({ [key]: key.startsWith(PREFIX) ? { ...now, text } : text });
}

const actions = {
  undo: () => turn("undo"),
  redo: () => turn("redo"),
  add: (button) => criteria.add(sideAt(button)),
  paste: (button) => pasteInto(sideAt(button)),
  close: (button) => button.closest("dialog").close(),
  remove: (button, key) => criteria.remove(key),
  up: (button, key) => criteria.step(key, -1),
  down: (button, key) => criteria.step(key, 1),
  across: (button, key) => criteria.across(key),
  "sub-item": (button, key) => criteria.addSubItem(key),
  reasons: (button, key) => criteria.toggleReasons(key, button),
  comment: (button, key) => commentOn(key),
  fix: (button) => applyFix(button.dataset),
  ignore: (button) => history.edit({ [button.dataset.cell]: "yes" }),
  unignore: () => history.edit(Object.fromEntries(store.keys().filter((key) => key.startsWith("ignored-")).map((key) => [key, null]))),
  "next-blank": (button, key) => {
    const box = document.getElementById(key);
    if (!selectBlank(box, box.selectionEnd)) selectBlank(box, 0);
  },
  start: (button, key) => {
    history.edit({ [key]: button.dataset.text });
    document.getElementById(key).focus();
    selectBlank(document.getElementById(key), 0);
  },
};

root.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  const menu = button?.closest(".menu");
  menu?.removeAttribute("open");
  menu?.querySelector("summary").focus();
  if (button) actions[button.dataset.action](button, keyAt(button));
});

root.addEventListener("input", ({ target: box }) => {
  const { part } = box.dataset;
  const key = keyAt(box);
  if (part) history.edit({ [key]: { ...store.get(key), [part]: part === "text" ? withoutBullets(box.value) : box.value } }, box);
  else if (box.matches("[data-field]")) history.edit({ [key]: box.value }, box);
  else return;
  fit(box);
});

// Several lines pasted into an empty criterion are most likely a list of them.
root.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text").trim();
  if (!state.editable || event.target.dataset.part !== "text" || event.target.value || !text.includes("\n")) return;
  event.preventDefault();
  pasteInto(sideAt(event.target), text);
});

document.addEventListener("keydown", (event) => {
  if (state.editable && !event.isComposing && !event.target.matches("[data-keep]") && press(event)) event.preventDefault();
});

function press(event) {
  const { target } = event;
  const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (shortcut === "z" || shortcut === "y") turn(shortcut === "y" || event.shiftKey ? "redo" : "undo");
  else if (shortcut === "s") store.sync();
  else if (event.key === "Tab") return !event.shiftKey && target.matches("textarea[data-field]") && selectBlank(target, target.selectionEnd);
  else if (event.key === "Enter" && target.matches("[data-one-line]")) return true;
  else return Boolean(keyAt(target)?.startsWith(PREFIX)) && criteria.press(keyAt(target), event);
  return true;
}

// A link or form waits for the save, so that the next page, or an export, has what was typed a moment ago.
let flushed = false;
async function afterSaving(event, go) {
  if (flushed || event.defaultPrevented || !store.unsent.length || store.trouble) return;
  event.preventDefault();
  await store.sync();
  flushed = true;
  go();
  flushed = false;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [target])");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) afterSaving(event, () => location.assign(link.href));
});
document.addEventListener("submit", (event) => afterSaving(event, () => event.target.submit()));
addEventListener("beforeunload", (event) => store.pending.size && (store.sync(), event.preventDefault()));
addEventListener("online", () => store.sync());
document.addEventListener("visibilitychange", () => store.sync());

// Whatever was typed before this script arrived is an edit too.
const early = [...root.querySelectorAll(".cell textarea")].filter((box) => box.value !== box.defaultValue);
for (const [box, text] of early.map((box) => [box, box.value])) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
forgetSubmitted();
store.start();
draw();
root.querySelectorAll(".cell textarea").forEach(fit);
if (state.editable) enableDragging(root, criteria);
root.dataset.ready = "";
