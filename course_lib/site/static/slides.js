// Shrink any slide that overflows in this browser's fonts, then start reveal.js.

function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

function fit(body) {
  for (const picture of body.querySelectorAll("figure img")) {
    const own = Number(picture.getAttribute("width")) || picture.naturalWidth;
    if (own) picture.style.maxWidth = `min(100%, ${2.2 * own}px)`; // a logo stays a logo
  }
  for (let scale = 1; overflows(body) && scale > 0.05; ) {
    scale *= 0.96;
    body.style.setProperty("--scale", scale);
  }
}

function fitTitle(title) {
  for (let size = 40; title.offsetHeight > 64 && size > 12; size -= 2) {
    title.style.fontSize = `${size}px`;
  }
}

addEventListener("load", async () => {
  const deck = document.querySelector(".reveal");
  deck.classList.add("measuring");
  void deck.offsetHeight; // a font loads only once something is laid out in it
  await document.fonts.ready;
  deck.querySelectorAll(":not(.divider) > .slide-head h2").forEach(fitTitle);
  deck.querySelectorAll(".slide-body").forEach(fit);
  deck.classList.remove("measuring");

  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    minScale: 0.1,
    maxScale: 5,
    center: false,
    hash: true,
    hashOneBasedIndex: true,
    help: false, // it is in English only
    transition: "none",
    controlsTutorial: false,
    navigationMode: "linear",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
  });
  const words = document.querySelector("main").dataset;
  deck.querySelector(".navigate-left").ariaLabel = words.previous;
  deck.querySelector(".navigate-right").ariaLabel = words.next;
  deck.querySelector(".resume-button").textContent = words.resume;
  deck.querySelector(".controls").role = "none";
});

// An anchor of the lesson is in its notes: a deck's own anchors are the numbers of its slides.
for (const link of document.querySelectorAll('.slide-body a[href^="#"]')) {
  link.href = document.querySelector(".slide-foot a").getAttribute("href") + link.hash;
}
