// Text in a [data-keep] box that is not sent yet outlives a reload or a trip to the sign-in page, in this tab.

const PREFIX = "trialdesign-keep:";
const SUBMITTED = `${PREFIX}submitted`;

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

// For the page that a form leads to when it succeeds.
export function forgetSubmitted() {
  withStorage((storage) => storage.getItem(SUBMITTED))?.split(" ").forEach(forget);
  withStorage((storage) => storage.removeItem(SUBMITTED));
}

for (const form of document.querySelectorAll("form[action]:has([data-keep])")) {
  const names = [...form.querySelectorAll("[data-keep]")].map((box) => box.dataset.keep);
  withStorage((storage) => storage.removeItem(SUBMITTED));
  form.addEventListener("submit", () => withStorage((storage) => storage.setItem(SUBMITTED, names.join(" "))));
}

for (const box of document.querySelectorAll("[data-keep]")) {
  box.value ||= withStorage((storage) => storage.getItem(PREFIX + box.dataset.keep)) ?? "";
  if (box.value) box.closest("details")?.setAttribute("open", "");
  box.addEventListener("input", () => keep(box));
}
