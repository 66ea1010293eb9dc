// Draws a session. HTML is set only from what Python has rendered; all else is text.
const BOXES = [$("points"), $("comment")];
const STATES = { none: "Not marked", flagged: "Flagged", changed: "Changed since it was marked" };

// The second half of a double click would mark the next answer, unseen.
function button({ key, label, run, isOn }) {
  const onclick = (event) => (event.detail < 2 || /[←→U]/.test(key)) && run();
  const made = element("button", { onclick }, element("kbd", {}, key), element("span", { className: "label" }, label));
  if (isOn !== undefined) made.ariaPressed = isOn;
  return made;
}

const screen = {
  draw(session, isInPlace) {
    const { question, pile } = session;
    this.drawStatus(session);
    this.drawQuestions(session);
    if (!question) return;
    if (!isInPlace) this.leaveBoxes();
    if (this.about !== question.about) $("about").innerHTML = this.about = question.about;
    $("title").textContent = question.title;
    this.drawStrip(session);
    const groups = Object.groupBy(actions(session), (action) => action.group);
    for (const id of ["verdicts", "items", "combinations", "moves"]) $(id).replaceChildren(...(groups[id] ?? []).map(button));
    $("comment-label").textContent = pile?.marking.state === "flagged" ? "Note" : "Comment";
    $("misfit").hidden = !($("misfit").textContent = this.misfit(question));
    $("one-key").hidden = !groups.combinations;
    $("marking").hidden = !pile;
    $("marking").classList.toggle("flags", question.kind === "flags");
    $("score").replaceChildren(...(pile ? this.score(session) : []));
    $("place").textContent = pile ? this.place(question, pile) : "";
    for (const [id, text] of Object.entries({ points: pile?.marking.points ?? "", comment: pile?.marking.comment ?? "" })) {
      if (!isInPlace || document.activeElement !== $(id)) $(id).value = $(id).drawn = String(text);
    }
    if (!pile) this.drawAnswer({ nodes: this.interval(session) });
    else if (!isInPlace) this.drawAnswer({ nodes: [] });
  },

  // What was being typed was meant for the answer that is leaving the screen.
  leaveBoxes() {
    for (const box of BOXES.filter((box) => box === document.activeElement)) {
      if (box.value !== box.drawn) this.alert(`Not saved. You had typed: ${box.value}`);
      box.drawn = box.value;
      $("middle").focus();
    }
  },

  misfit({ rubric, ofScheme, maximum }) {
    const [sum, schemes] = [rubric, ofScheme ?? []].map((items) => total(earning(items)));
    return sum !== maximum && schemes === maximum ? `These items add up to ${figure(sum)}, and the mark scheme's to ${figure(maximum)}. Edit the rubric to take those.` : "";
  },

  drawStatus(session) {
    $("queue").textContent = session.queue ? `${session.queue} in the queue` : "The queue is empty";
    $("saved").textContent = session.store.status;
    $("saved").className = session.store.trouble ? "trouble" : "quiet";
  },

  drawQuestions(session) {
    const tab = (question) => {
      const waiting = session.waiting(question);
      const title = /^[^:]*\d[^:]*(?=:)/.exec(question.title)?.[0] ?? question.title;
      const made = element("button", { title: question.title, onclick: () => session.open(question.key) }, title, " ", element("b", {}, waiting ? `${waiting} left` : "✓"));
      return Object.assign(made, { ariaCurrent: question === session.question, className: waiting ? "waits" : "" });
    };
    const isShown = (one) => one.kind !== "automatic" || session.waiting(one) || one === session.question;
    const others = session.questions.filter((one) => !isShown(one)).map((one) => element("option", { value: one.key }, one.title));
    const menu = element("select", { ariaLabel: "Overrule an automatic mark", onchange: () => session.open(menu.value) }, element("option", {}, "Overrule an automatic mark…"), ...others);
    $("questions").replaceChildren(...session.questions.filter(isShown).map(tab), ...(others.length ? [menu] : []));
  },

  drawStrip({ question, pile, isWaiting }) {
    if (this.piles !== question.piles) {
      this.piles = question.piles;
      $("strip").replaceChildren(...question.piles.map((_, at) => element("button", { tabIndex: -1, value: at, ariaLabel: `Answer ${at + 1}` })));
    }
    question.piles.forEach((one, at) => {
      const look = `${isWaiting(one) ? "waits" : ""} ${one === pile ? "here" : ""}`;
      if ($("strip").children[at].className !== look) $("strip").children[at].className = look;
    });
  },

  place({ piles, kind }, pile) {
    const equal = pile.refs.length > 1 ? ` · the same from ${pile.refs.length} students, who are marked together` : "";
    return `${kind === "flags" ? "Hand-in" : "Answer"} ${piles.indexOf(pile) + 1} of ${piles.length}${equal}`;
  },

  score({ question, pile }) {
    const points = pointsOf(question, pile);
    if (question.kind === "flags") return [element("b", {}, points === null ? "Not seen" : "Seen")];
    const source = pile.marking.state === "marked" ? [pile.marking.points !== null && "free mark", pile.by && `by ${pile.by}`].filter(Boolean).join(" ") : points === null ? STATES[pile.marking.state] : question.kind === "written" ? "blank" : "automatic";
    return [element("b", {}, `${points === null ? "–" : figure(points)} / ${figure(question.maximum)}`), element("span", { className: "quiet" }, source ?? "")];
  },

  interval(session) {
    const { overview, store, question } = session;
    const line = (text, className = "") => element("p", { className }, text);
    const held = overview.held.map((one) => line(`${plural(one.count, "hand-in")}: ${one.text}`, "note"));
    if (session.questions.some((one) => session.waiting(one))) {
      const left = session.waiting(question);
      return [element("h3", {}, left ? `This question still has ${left} in the queue.` : "This question is done."), line("Press Enter for the next question that waits."), ...held];
    }
    if (!store.isLive) return [element("h3", {}, "You have marked everything."), line("Save your marks, and send that file to the instructor.")];
    const next = `Stop course mark with Ctrl-C, then run: course export ${overview.assignment}`;
    return [element("h3", {}, session.queue ? "Nothing more can be marked here yet." : "The queue is empty."), ...held, ...(session.queue ? [] : [line(next)])];
  },

  drawAnswer(answer, notebook, who, isInPlace) {
    const put = (id, html) => $(id).drawn === html || ($(id).innerHTML = $(id).drawn = html);
    put("answer", answer.html ?? "");
    if (answer.nodes) $("answer").replaceChildren(...answer.nodes);
    if (answer.nodes) $("answer").drawn = undefined;
    put("notebook", notebook?.html ?? "");
    $("names").hidden = !who;
    $("names").textContent = who ? who.names.join("; ") : "";
    if (!isInPlace) $("middle").scrollTop = 0;
  },

  drawTrouble(text) {
    this.drawAnswer({ nodes: [element("p", { className: "note" }, `${text}.`)] });
  },

  alert(text) {
    if ([...$("alerts").children].some((one) => one.firstChild.textContent === text)) return;
    const line = element("p", {}, text, element("button", { onclick: () => line.remove() }, element("kbd", {}, "Esc"), "Close"));
    $("alerts").append(line);
  },
};
