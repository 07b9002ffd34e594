// What every page shares. The content security policy allows no inline script.

const trouble = document.getElementById("trouble");

function showTrouble(message) {
  trouble.querySelector("span").textContent = message;
  trouble.hidden = false;
}

// Read from the cookie each time, as signing in again in another tab changes it.
function csrfToken() {
  return document.cookie.match(/(?:^|; )trialdesign_csrf=([^;]+)/)?.[1] ?? "";
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  delete detail.parameters.csrfmiddlewaretoken;
});
document.addEventListener("htmx:sendError", () => showTrouble("The server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showTrouble(plain ? xhr.responseText : `That did not work (error ${xhr.status}). Reload and try again.`);
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && detail.requestConfig.verb !== "get") trouble.hidden = true;
});

// The result takes the waiting page's place in the history, so Back does not bounce forward again.
document.addEventListener("job-done", ({ detail }) => {
  const target = new URL(detail.url, location);
  if (target.pathname + target.search === location.pathname + location.search) location.reload();
  else location.replace(target);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target.closest("#trouble button")) trouble.hidden = true;
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
