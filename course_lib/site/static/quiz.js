// Practice quizzes with no kernel. They judge as kit/quiz.py does, and read numbers as
// kit/figures.py does: the tests hold the two together.

function decimal(text, rule) {
  const grouped = (gap, point) => new RegExp(`^[-+]?[1-9]\\d{0,2}(${gap}\\d{3})+(${point}\\d*)?$`);
  text = text.trim().replace(/^([-+]) /, "$1");
  if (grouped("[ ']", "[.,]").test(text)) {
    text = text.replace(/[ ']/g, "");
  } else if (grouped(",", "\\.").test(text)) {
    if (!rule.decimal_comma || /,.*[,.]/.test(text)) text = text.replaceAll(",", "");
  } else if (text.includes(",") && grouped("\\.", ",").test(text)) {
    text = text.replaceAll(".", "");
  }
  text = text.replaceAll(",", ".");
  const isPlain = /^[-+]?(\d+(_\d+)*\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(text);
  return isPlain ? Number(text.replaceAll("_", "")) : NaN;
}

function readNumber(typed, rule) {
  const text = typed
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/(?<!\d ?)[¼-¾⅐-⅞]/g, (fraction) => fraction.normalize("NFKC"))
    .replace(/[÷⁄]/g, "/")
    .replace(/^[[({]([^,]*)[\])}]$/, "$1")
    .replace(/^[ ,;]+|[ ,;]+$/g, "");
  const [above, below = "1", ...more] = text.replace(/%$/, "").split("/");
  const value = more.length ? NaN : decimal(above, rule) / decimal(below, rule);
  return text.endsWith("%") ? value * rule.percent : value;
}

// Each gives whether the answer is right (null if it cannot be read), and the reasons.
const JUDGES = {
  one(form) {
    const picked = form.querySelector(":checked").dataset;
    return ["right" in picked, [picked.why]];
  },
  several(form, words) {
    const reasons = (boxes) =>
      [...form.querySelectorAll(boxes)].map(
        (box) => `${box.nextElementSibling.textContent} — ${box.dataset.why}`,
      );
    const faults = reasons(":checked:not([data-right])");
    if (form.querySelector("[data-right]:not(:checked)")) faults.push(words.missing);
    return faults.length ? [false, faults] : [true, reasons(":checked")];
  },
  number(form, words) {
    const rule = JSON.parse(form.dataset.rule);
    const value = readNumber(form.elements.typed.value, rule);
    const isNear = (number) => Math.abs(value - number) <= rule.tolerance;
    if (!Number.isFinite(value)) return [null, [words.unread]];
    if (form.elements.typed.value.includes("%") && rule.percent !== 1) return [null, [words.plain]];
    if (isNear(rule.answer)) return [true, [rule.why]];
    const met = rule.traps.filter(([trap]) => isNear(trap)).map(([, why]) => why);
    return [false, met.length ? met : [rule.hint]];
  },
};
JUDGES.truth = JUDGES.one;

function verdict([isRight, reasons], words) {
  const line = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const card = Object.assign(line("div", ""), { className: isRight ? "right" : "wrong" });
  if (isRight !== null) card.append(line("b", isRight ? `✓ ${words.right}` : `✗ ${words.wrong}`));
  card.append(...reasons.filter(Boolean).map((reason) => line("p", reason)));
  return card;
}

for (const quiz of document.querySelectorAll(".quiz[data-words]")) {
  const words = JSON.parse(quiz.dataset.words);
  const forms = [...quiz.querySelectorAll("form")].filter((form) => form.dataset.kind in JUDGES);
  const count = () => {
    quiz.querySelector(".score").textContent = words.score
      .replace("{solved}", quiz.querySelectorAll(".verdict .right").length)
      .replace("{total}", forms.length);
  };
  for (const form of forms) {
    const tell = (...cards) => {
      form.querySelector(".verdict").replaceChildren(...cards);
      count();
    };
    const judge = () => tell(verdict(JUDGES[form.dataset.kind](form, words), words));
    form.addEventListener("input", (event) => (event.target.type === "radio" ? judge() : tell()));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (form.querySelector("button")) judge();
    });
  }
  count();
}
