// The two forms beside the text, which htmx sends: a comment, and a pasted list.

import { PREFIX } from "./criteria.js";
import { forget, keep } from "./keep.js";

function clear(form) {
  const box = form.querySelector("[data-keep]");
  box.value = "";
  forget(box.dataset.keep);
}

export function setUpComments(store, nameOf) {
  const [list, form] = ["comment-list", "comment-form"].map((id) => document.getElementById(id));

  function aim(key) {
    form.elements.about.value = key;
    form.querySelector("[data-about]").textContent = key ? nameOf(key) : "the whole draft";
  }

  document.getElementById("comments").addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.successful && detail.requestConfig.elt === form) {
      clear(form);
      aim("");
    }
  });
  list.addEventListener("htmx:afterSwap", () => store.sync({ redraw: true }));
  document.addEventListener("visibilitychange", () => !document.hidden && !store.trouble && htmx.trigger(list, "refresh"));
  return (key) => {
    aim(key);
    form.elements.text.focus();
  };
}

export function setUpPasting(store, history, status) {
  const dialog = document.getElementById("paste");
  const form = dialog?.querySelector("form");
  let known;

  form?.addEventListener("htmx:beforeRequest", () => (known = new Set(store.keys())));
  form?.addEventListener("htmx:afterRequest", async ({ detail: { successful, xhr } }) => {
    const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    form.querySelector("[role=alert]").textContent = successful ? "" : plain ? xhr.responseText : "That did not work. Try again.";
    if (!successful) return;
    clear(form);
    dialog.close();
    await store.sync();
    const added = store.keys().filter((key) => key.startsWith(PREFIX) && !known.has(key));
    if (added.length) history.record(added.map((key) => ({ key, before: null, after: store.get(key) })));
    status.tell(xhr.responseText);
  });
  return (side, text = "") => {
    const box = form.elements.criteria;
    form.elements.side.value = side;
    box.value = [box.value, text].filter(Boolean).join("\n");
    keep(box);
    dialog.showModal();
  };
}
