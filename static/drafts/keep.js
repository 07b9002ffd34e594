// Text in a [data-keep] box that is not sent yet outlives a reload or a trip to the sign-in page, in this tab.

const PREFIX = "trialdesign-keep:";

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // Storage is full or switched off. The box itself still holds the text.
  }
}

export function forget(name) {
  withStorage((storage) => storage.removeItem(PREFIX + name));
}

export function keep(box) {
  withStorage((storage) => storage.setItem(PREFIX + box.dataset.keep, box.value));
}

for (const box of document.querySelectorAll("[data-keep]")) {
  box.value ||= withStorage((storage) => storage.getItem(PREFIX + box.dataset.keep)) ?? "";
  if (box.value) box.closest("details")?.setAttribute("open", "");
  box.addEventListener("input", () => keep(box));
}
