// All that a marker can do. Each action is both a key and a button, so no key goes unshown.
function markingActions(session) {
  const { question, pile } = session;
  const give = (make) => () => session.pile === pile && session.markAndGo(make(pile.marking));
  if (question.kind === "flags") return [{ group: "verdicts", key: "Enter", label: "Seen, and next", run: give((was) => marked(was, [])) }];
  const worth = (points) => element("b", {}, figure(points));
  const numberOf = (id) => question.rubric.findIndex((item) => item.id === id) + 1;
  const item = ({ id, points, comment, html }, at) => ({
    group: "items",
    key: at < 9 ? String(at + 1) : "·",
    label: element("span", {}, worth(points), element("span", html ? { innerHTML: html } : { textContent: comment })),
    isOn: pile.marking.items.includes(id),
    run: () => session.mark(toggled(pile.marking, id)),
  });
  const combination = (ids, at) => ({
    group: "combinations",
    key: COMBINATION_KEYS[at].toUpperCase(),
    label: element("span", {}, `${ids.map(numberOf).sort().join("+")} → `, worth(sumOf(question, ids))),
    run: give((was) => withItems(question, was, ids)),
  });
  const { earlier } = pile;
  const mayKeep = pile.marking.state === "changed" && earlier && (earlier.points ?? 0) <= question.maximum;
  const hasAutomatic = pile.automatic !== null && question.kind === "automatic";
  return [
    { group: "verdicts", key: "F", label: total(asides(question, pile.marking)) ? "Full, less the faults" : "Full marks", run: give((was) => fullMarks(question, was)) },
    { group: "verdicts", key: "0", label: "Nothing", run: give((was) => withItems(question, was, [])) },
    mayKeep && { group: "verdicts", key: "K", label: "Keep the earlier mark", run: give((was) => marked(was, earlier.items, earlier.points)) },
    ...question.rubric.map(item),
    ...combinations(question).map(combination),
    { group: "moves", key: "Enter", label: "Next", run: () => session.shown === pile && session.next() },
    session.store.isLive && pile.refs.length > 1 && { group: "moves", key: "V", label: "Mark one apart", run: () => session.single() },
    { group: "moves", key: "X", label: session.store.isLive ? "Flag for later" : "Flag for the instructor", run: give((was) => unmarked(was, "flagged")) },
    { group: "moves", key: "Backspace", label: hasAutomatic ? "Automatic mark" : "No mark", run: () => session.mark(unmarked(pile.marking)) },
  ];
}

function actions(session) {
  const { pile, question, store } = session;
  const move = (key, label, run, isOn) => ({ group: "moves", key, label, run, isOn });
  const flip = (wish) => () => {
    session[wish] = !session[wish];
    session.show(true);
  };
  return [
    ...(pile ? markingActions(session) : [move("Enter", "Next question that waits", () => session.next())]),
    move("U", "Undo", () => session.undo()),
    move("←", "Previous answer", () => session.step(-1)),
    move("→", "Following answer", () => session.step(1)),
    move("⇧←", "Previous question", () => session.stepQuestion(-1)),
    move("⇧→", "Following question", () => session.stepQuestion(1)),
    store.isLive && question.kind !== "flags" && move("I", "Edit the rubric", () => editRubric(question, (rubric) => session.changeRubric(rubric))),
    store.isLive && move("B", "Whole notebook", flip("wantsNotebook")),
    store.isLive && move("N", "Names", flip("wantsNames"), session.wantsNames),
    !store.isLive && move("V", "Save my marks", () => store.download()),
  ].filter(Boolean);
}

// A French keyboard needs Shift for its digits, so they are known by their place.
function keyOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? "U" : "";
  const arrow = { ArrowLeft: "←", ArrowRight: "→" }[event.key];
  if (event.altKey || arrow) return event.altKey ? "" : (event.shiftKey ? "⇧" : "") + arrow;
  return /^Digit(\d)$/.exec(event.code)?.[1] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
}

// Gives false for a slip, which stays in its box.
function saveBox(session, box) {
  session.onStatus();
  if (!session.mayMark || box.value === box.drawn) return true;
  const was = session.pile.marking;
  if (box === $("comment")) {
    session.mark({ ...was, comment: box.value.trim() });
  } else if (!box.value.trim()) {
    session.mark(was.items.length ? marked(was, was.items) : unmarked(was));
  } else {
    const points = readNumber(box.value);
    if (!(points >= 0 && points <= session.question.maximum)) {
      screen.alert(`Not saved: “${box.value}” is not a mark from 0 to ${figure(session.question.maximum)}, such as 0.5 or 0,5.`);
      return false;
    }
    session.mark(marked(was, was.items, points));
  }
  box.drawn = box.value;
  return true;
}

function onKeyInBox(session, event) {
  const isLeaving = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  if (!isLeaving || event.isComposing) return;
  event.preventDefault();
  if (!saveBox(session, event.target) && event.key === "Enter") return event.target.select();
  $("middle").focus();
  if (event.key === "Enter" && session.mayMark && !session.isWaiting(session.pile)) session.next();
}

function onKey(session, event) {
  if (!session.question || $("editor").open) return;
  if (BOXES.includes(event.target)) return onKeyInBox(session, event);
  const key = keyOf(event);
  if (key === "Escape") return $("alerts").replaceChildren();
  if (event.target.matches("select") || (key === "Enter" && event.target.matches("button, summary"))) return;
  const box = session.mayMark && session.question.kind !== "flags" && { M: $("points"), C: $("comment") }[key];
  const run = box ? () => (box.focus(), box === $("points") && box.select()) : actions(session).find((action) => action.key === key)?.run;
  if (!run) return;
  event.preventDefault();
  if (!event.repeat || /[←→]/.test(key)) run(); // a key that is held down marks one answer only
}

// From a flag, which is about one hand-in and not about those that answer alike.
async function openAlone({ question, ref }) {
  await session.open(question, ref);
  if (session.pile?.refs.length > 1 && session.pile.refs.includes(ref)) session.single(ref);
}

const pack = JSON.parse($("pack").textContent);
const session = new Session(pack);
addEventListener("keydown", (event) => onKey(session, event));
addEventListener("unhandledrejection", (event) => screen.alert(`${event.reason.message}.`));
for (const box of BOXES) {
  box.onblur = () => saveBox(session, box);
  box.oninput = () => ($("saved").textContent = "Typing: saved when you leave the box");
  addEventListener("pagehide", () => saveBox(session, box));
}
$("strip").onclick = ({ target }) => target.value && session.go(session.question.piles[target.value]);
$("answer").onclick = ({ target }) => target.dataset.ref && openAlone(target.dataset);
// The keys stay the page's after a click. A box is saved before a button is pressed, not redrawn under it.
addEventListener("mousedown", (event) => event.target.closest("button") && !$("editor").open && event.preventDefault());
addEventListener("click", (event) => event.detail && event.target.closest("button, summary") && !$("editor").open && $("middle").focus({ preventScroll: true }), true);
addEventListener("focus", () => session.overview && session.store.isLive && !$("editor").open && session.refresh());
$("middle").focus();
if (pack) Object.assign($("download"), { hidden: false, textContent: "Save my marks", onclick: () => session.store.download() });
session.refresh();
