// Paper cannot be clicked: what is folded is open while the page prints.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...folded, ...document.querySelectorAll("details:not([open])")];
  folded.forEach((part) => (part.open = true));
});
addEventListener("afterprint", () => folded.splice(0).forEach((part) => (part.open = false)));

// Nor must a word that was searched for stay hidden.
addEventListener("load", () =>
  setTimeout(() => {
    for (const part of document.querySelectorAll("details:not(.key):has(.highlighted)")) {
      part.open = true;
    }
  }, 50),
);
