// Filters apply as they are ticked, and stay open or shut as the user left them.

if (matchMedia("(max-width: 56rem)").matches) document.getElementById("filters")?.removeAttribute("open");

document.addEventListener("change", ({ target }) => {
  if (target.getAttribute("form") === "search") target.form.requestSubmit();
});

let before = [];
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const parts = detail.target.querySelectorAll("details[id], .filter > div");
  before = [...parts].map(({ id, open, scrollTop }) => [id, open === undefined ? { scrollTop } : { open }]);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const [id, state] of before) Object.assign(document.getElementById(id) ?? {}, state);
});
