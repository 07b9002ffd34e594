// Ties the checklist to the manuscript. The address names the open row (#row-17a) or a sentence (#s120),
// and the view (?view=pages). Each row's head lists its sentences in data-sentences.

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const workspace = $("#workspace");
const checklist = $("#checklist");
const sideBySide = matchMedia("(min-width: 56.01rem)");
const sentenceCount = $$("#text [data-s]").length;

let openRow = null;
let picked = null;

const sentencesOf = (row) => ($(".row-head", row).dataset.sentences.match(/\d+/g) ?? []).map(Number);
const inReadingOrder = (row) => sentencesOf(row).sort((a, b) => a - b);
const nameOf = (row) => $(".row-head", row).dataset.name;
const visibleView = () => $(".view:not([hidden])");

function element(tag, properties, data = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, data);
  return made;
}

function paint() {
  const cited = new Set($$(".item").flatMap(sentencesOf));
  const lit = new Set(openRow ? sentencesOf(openRow) : []);
  for (const mark of $$("[data-s]", visibleView())) {
    const position = Number(mark.dataset.s);
    mark.classList.toggle("cited", cited.has(position));
    mark.classList.toggle("lit", lit.has(position));
    mark.classList.toggle("picked", position === picked);
  }
  const place = openRow ? inReadingOrder(openRow).indexOf(picked) + 1 : 0;
  $("#stepper").hidden = lit.size < 2;
  $("#stepper span").textContent = place ? `${place} of ${lit.size}` : `${lit.size} sentences`;
  describePicked(lit);
}

function describePicked(lit) {
  const footer = $("#picked");
  const hadFocus = footer.contains(document.activeElement);
  const say = (textContent) => element("span", { className: "muted", textContent });
  if (picked === null) {
    const hint = openRow ? `Click a sentence to use it as evidence for ${nameOf(openRow)}.` : "";
    footer.replaceChildren(say(hint || "Click an item to see its sentences, or a sentence to see its items."));
    return;
  }
  const rows = $$(".item").filter((row) => sentencesOf(row).includes(picked));
  const items = element("span", { className: "row grow" });
  footer.replaceChildren(items);
  items.append(
    say(rows.length ? "Evidence for" : "No item rests on this sentence."),
    ...rows.map((row) => element("a", { href: `#${row.id}`, className: "badge info", textContent: nameOf(row) })),
  );
  if (openRow) {
    const number = openRow.id.replace("row-", "");
    const [evidence, textContent] = lit.has(picked) ? ["remove", `Remove from ${number}`] : ["add", `Use as evidence for ${number}`];
    const button = element("button", { type: "button", className: "small", textContent }, { evidence });
    footer.append(button);
    if (hadFocus) button.focus();
  }
}

// scrollIntoView would move the whole page as well as the pane.
function scrollPane(pane, target, share) {
  const offset = target.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  pane.scrollTop += offset - pane.clientHeight * share;
}

function pick(position, { scroll = true } = {}) {
  picked = position;
  paint();
  const mark = $(`[data-s="${position}"]`, visibleView());
  if (mark && scroll) scrollPane(visibleView(), mark, 0.3);
  else if (!mark && position !== null && $("#pages .sheet") && $("#text").hidden) showView("text");
}

function select(row) {
  openRow = row;
  if (row) row.open = true;
  const sentences = row ? sentencesOf(row) : [];
  if (sentences.includes(picked)) paint();
  else pick(sentences[0] ?? null);
}

async function showView(name) {
  for (const view of $$(".view")) view.hidden = view.id !== name;
  for (const button of $$("[data-view]")) button.setAttribute("aria-pressed", button.dataset.view === name);
  history.replaceState(null, "", location.pathname + (name === "pages" ? "?view=pages" : "") + location.hash);
  const view = visibleView();
  if (view.dataset.url && !$(".sheet", view)) await htmx.ajax("GET", view.dataset.url, { target: view, source: view });
  pick(picked);
}

function follow(hash) {
  const row = hash.startsWith("#row-") && document.getElementById(hash.slice(1));
  const sentence = hash.match(/^#s(\d+)$/);
  if (row) {
    select(row);
    if (sideBySide.matches) scrollPane(checklist, row, 0.1);
    $("summary", row).focus({ preventScroll: true });
    (sideBySide.matches ? workspace : row).scrollIntoView();
  } else if (sentence) {
    pick(Number(sentence[1]));
    $("#reader").scrollIntoView({ block: "nearest" });
  }
  return Boolean(row || sentence);
}

function step(by) {
  const sentences = inReadingOrder(openRow);
  const next = by > 0 ? sentences.find((n) => n > (picked ?? -1)) : sentences.findLast((n) => n < picked);
  pick(next ?? sentences.at(by > 0 ? 0 : -1));
}

function changeEvidence(action) {
  const url = `${$("form", openRow).getAttribute("hx-post")}evidence/`;
  htmx.ajax("POST", url, { source: checklist, swap: "none", values: { run: workspace.dataset.run, [action]: picked } });
}

document.addEventListener("click", (event) => {
  const near = (selector) => event.target.closest(selector);
  const link = near("a[href^='#']");
  if (link && follow(link.hash)) {
    event.preventDefault();
    if (link.hash !== location.hash) history.pushState(null, "", link.hash);
  } else if (near("[data-s]")) pick(Number(near("[data-s]").dataset.s), { scroll: false });
  else if (near("[data-step]")) step(Number(near("[data-step]").dataset.step));
  else if (near("[data-view]")) showView(near("[data-view]").dataset.view);
  else if (near("[data-evidence]")) changeEvidence(near("[data-evidence]").dataset.evidence);
});

checklist.addEventListener("toggle", ({ target: row }) => {
  if (row.open && row !== openRow) {
    select(row);
    history.replaceState(null, "", `#${row.id}`);
    (sideBySide.matches ? workspace : row).scrollIntoView({ block: "nearest" });
    row.scrollIntoView({ block: "nearest" });
  } else if (!row.open && row === openRow && !$(".item[open]")) {
    openRow = null;
    paint();
  }
}, { capture: true });

$("#reader").addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!by || event.altKey || !event.target.matches(".view")) return;
  event.preventDefault();
  pick(Math.min(Math.max((picked ?? -1) + by, 0), sentenceCount - 1));
});

$("#attention-only").addEventListener("change", ({ target }) => checklist.classList.toggle("attention-only", target.checked));

// A verdict saves itself. Only what was changed here is sent, so that it cannot undo an edit made in another tab.
const unsaved = new Map();

checklist.addEventListener("input", ({ target: { form, name } }) => {
  unsaved.set(form, (unsaved.get(form) ?? new Set()).add(name));
  $("[role=status]", form).textContent = "Saving…";
});
checklist.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  for (const name of ["status", "note"]) if (!unsaved.get(elt)?.has(name)) formData.delete(name);
});
checklist.addEventListener("htmx:afterRequest", ({ detail: { elt: form, successful, requestConfig } }) => {
  paint();
  if (!unsaved.has(form)) return;
  const saved = successful && [...unsaved.get(form)].every((name) => requestConfig.formData.get(name) === form.elements[name].value);
  if (saved) unsaved.delete(form);
  if (saved || !successful) $("[role=status]", form).textContent = saved ? "Saved" : "Not saved";
});
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
addEventListener("popstate", () => follow(location.hash));

if ($("#pages") && new URLSearchParams(location.search).get("view") === "pages") showView("pages");
if (!follow(location.hash)) paint();
