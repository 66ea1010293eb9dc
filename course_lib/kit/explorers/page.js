// What ipywidgets cannot do from Python. It runs in an output of its own, just below the widget's.
const WIDGET = ".jp-OutputArea-output.lm-Panel";
const OURS = ":is(.course-explorer, .course-quiz)";
const PATIENCE_MS = 2000;

// Only what differs is written, since each write calls `mend` again.
function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
}

function mend(place) {
  const each = (selector, act) => place.querySelectorAll(selector).forEach(act);
  each(`${OURS}, .course-question`, box => {
    set(box, {role: "group", "aria-label": box.querySelector(".course-title")?.textContent ?? ""});
  });
  // A screen reader follows a region that stays, and a widget replaces all that it holds.
  each(".course-readout, .course-verdict, .course-score", node => set(node, {role: "status"}));
  each(".course-problem", node => set(node, {role: "alert"}));
  each(".course-explorer [data-alt]", said => {
    set(said.closest(OURS).querySelector(".course-picture"), {alt: said.dataset.alt});
  });
  each(".course-explorer .widget-slider", slider => {
    const name = slider.querySelector(".widget-label")?.textContent;
    const value = slider.querySelector(".widget-readout");
    if (!value) return;
    if (settings.comma && !value.dataset.typing && value.textContent.includes(".")) {
      value.textContent = value.textContent.replace(".", ",");
    }
    set(slider.querySelector("[role=slider]"),
      {"aria-label": name, "aria-valuetext": value.textContent});
    if (slider.matches(".course-steps")) set(value, {contenteditable: "false"});  // It reads none.
    else set(value, {role: "textbox", "aria-label": name});
  });
  each(".course-choice", button => {
    set(button, {"aria-pressed": `${button.classList.contains("course-picked")}`});
  });
  // The kernel hears of a typed answer only once it is sent.
  each(".course-verdict [data-answer]", verdict => {
    const typed = verdict.closest(".course-question").querySelector("input").value;
    verdict.toggleAttribute("hidden", typed !== verdict.dataset.answer);
  });
}

// A slider reads what is typed beside it only at Enter, and only up to a comma.
function readTyped({target, type, key}, react) {
  if (!target.matches?.(".course-explorer .widget-readout")) return;
  if (type === "input") target.dataset.typing = "yes";
  if (!target.dataset.typing) return;
  if (type === "blur") {
    target.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", keyCode: 13, bubbles: true}));
  } else if (key === "Enter") {
    target.textContent = target.textContent.replace(",", ".");
    setTimeout(() => { delete target.dataset.typing; react(); });
  }
}

function follow(place, react) {
  const changes = {subtree: true, childList: true, attributeFilter: ["class", "aria-valuetext"]};
  new MutationObserver(react).observe(place, changes);
  place.addEventListener("input", react);
  for (const type of ["input", "blur", "keydown"]) {
    place.addEventListener(type, event => readTyped(event, react), true);
  }
  react();
}

// A widget dies with its kernel, and JupyterLab would then show "model not found" in its place.
function standBy(output, own, live) {
  let isLate = false;
  function react() {
    const isGone = isLate && live.querySelector(WIDGET) && !live.querySelector(OURS);
    if (isGone && !output.hasChildNodes()) output.innerHTML = settings.still;
    own.style.display = isGone ? "" : "none";
    live.style.display = isGone ? "none" : "";
    mend(live);
  }
  output.classList.add("jp-RenderedHTMLCommon");
  setTimeout(() => { isLate = true; react(); }, PATIENCE_MS);
  follow(live, react);
}

setTimeout(() => {
  const output = typeof element === "undefined" ? null : element;
  const own = output?.closest?.(".jp-OutputArea-child");
  if (own?.previousElementSibling) standBy(output, own, own.previousElementSibling);
  else follow(document.body, () => mend(document.body));
});
