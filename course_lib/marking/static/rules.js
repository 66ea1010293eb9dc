// What a marking means. The server adds the points up again, and its sum is the one that is kept.
const UNMARKED = { state: "none", items: [], points: null, comment: "" };
const COMBINATION_KEYS = [..."qwertyasdghjlzop"];

// The comment of a flag is a note to a marker. It does not become one to the student.
const commentOf = (was) => (was.state === "flagged" ? "" : was.comment);
const marked = (was, items, points = null) => ({ state: "marked", items: [...items].sort(), points, comment: commentOf(was) });
const unmarked = (was, state = "none") => ({ ...UNMARKED, state, comment: state === "flagged" ? was.comment : commentOf(was) });
const isSame = (a, b) => Object.keys(UNMARKED).every((key) => String(a[key]) === String(b[key]));
const figure = (number) => String(Math.round(number * 1e4) / 1e4);
const earning = (rubric) => rubric.filter((item) => item.points > 0);
const total = (items) => Math.round(items.reduce((sum, item) => sum + item.points, 0) * 1e4) / 1e4;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function sumOf(question, ids) {
  const sum = total(question.rubric.filter((item) => ids.includes(item.id)));
  return Math.min(question.maximum, Math.max(0, sum));
}

// Null while the answer waits.
function pointsOf(question, { marking, automatic }) {
  if (marking.state === "marked") return marking.points ?? sumOf(question, marking.items);
  return marking.state === "none" ? automatic : null;
}

// A remark or a fault that is already ticked stays, so that it takes only one key more.
const asides = (question, was) => question.rubric.filter((item) => item.points <= 0 && was.items.includes(item.id));
const withItems = (question, was, ids) => marked(was, new Set([...ids, ...asides(question, was).map((item) => item.id)]));

function fullMarks(question, was) {
  const all = earning(question.rubric);
  const items = total(all) === question.maximum ? all : all.filter((one) => one.points === question.maximum).slice(0, 1);
  const rest = Math.max(0, question.maximum + total(asides(question, was)));
  return { ...withItems(question, was, items.map((item) => item.id)), points: items.length ? null : rest };
}

function toggled(was, id) {
  const items = was.items.includes(id) ? was.items.filter((other) => other !== id) : [...was.items, id];
  return items.length || was.points !== null ? marked(was, items, was.points) : unmarked(was);
}

// Sets of items that each get a key: all those of up to four items that earn points, else each item
// alone and all but each; then any other that has been used.
function combinations(question) {
  const items = earning(question.rubric);
  const subsets = ([first, ...rest]) => (first ? subsets(rest).flatMap((set) => [set, [first, ...set]]) : [[]]);
  const others = items.map((item) => items.filter((other) => other !== item));
  const offered = items.length <= 4 ? subsets(items) : [...items.map((item) => [item]), ...others];
  const place = (set) => set.map((item) => items.indexOf(item)).join();
  offered.sort((a, b) => a.length - b.length || place(a).localeCompare(place(b)));
  const fitting = offered.filter((set) => set.length && total(set) <= question.maximum);
  const used = question.used.filter((ids) => ids.length > 1 && ids.every((id) => question.rubric.some((item) => item.id === id)));
  const sets = new Map([...fitting.map((set) => set.map((item) => item.id)), ...used].map((ids) => [String([...ids].sort()), ids]));
  sets.delete(String(fullMarks(question, UNMARKED).items));
  return [...sets.values()].slice(0, COMBINATION_KEYS.length);
}

// `0,5` and `1/2` too. `05` and `1,` are slips, and give NaN.
function readNumber(text) {
  const [, sign, top, bottom] = /^\s*([-−+]?)\s*(0|[1-9]\d*|(?:0|[1-9]\d*)?[.,]\d+)(?:\/([1-9]\d*))?\s*$/.exec(text) ?? [];
  return top ? Math.round((1e4 * Number(top.replace(",", "."))) / (bottom ?? 1)) / (sign && sign !== "+" ? -1e4 : 1e4) : NaN;
}

const $ = (id) => document.getElementById(id);

// Texts among the children stay text.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
