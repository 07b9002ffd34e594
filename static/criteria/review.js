// A rank belongs to one suggestion of a side: giving it to another takes it from the first.
document.addEventListener(
  "change",
  ({ target }) => {
    if (!target.matches(".marks select")) return;
    for (const other of target.closest(".side").querySelectorAll("select")) {
      if (other !== target && other.value === target.value) other.value = "";
    }
  },
  { capture: true }, // before the form saves itself
);
