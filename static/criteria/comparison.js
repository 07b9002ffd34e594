// Shared suggestions, across the columns of the comparison page.

const twinLinks = (card) => [...card.querySelectorAll('a[href^="#"]')];

function markTwins({ target }) {
  for (const marked of document.querySelectorAll(".twin")) marked.classList.remove("twin");
  const card = target.closest(".suggestion");
  for (const link of card ? twinLinks(card) : []) document.querySelector(link.hash).classList.add("twin");
}
document.addEventListener("mouseover", markTwins);
document.addEventListener("focusin", markTwins);

// A twin may lie in a closed "more" list.
document.addEventListener("click", ({ target }) => {
  const link = target.closest('.suggestion a[href^="#"]');
  const list = link && document.querySelector(link.hash).closest("details");
  if (list) list.open = true;
});

// A decision holds for the same wording in every column. The pressed button has gone, so its place takes the focus.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const decision = target.closest(".decision");
  if (!decision) return;
  const { key } = decision.closest(".suggestion").dataset;
  for (const other of document.querySelectorAll(`[data-key="${key}"] .decision`)) {
    if (other === decision) continue;
    other.replaceChildren(...decision.cloneNode(true).childNodes);
    htmx.process(other);
  }
  const draft = decision.querySelector("a");
  if (draft) Object.assign(document.getElementById("open-draft"), { href: draft.href, hidden: false });
  decision.tabIndex = -1;
  decision.focus({ preventScroll: true });
});
