// The questions and their marks as this page knows them, where the marker is, and what they do.
const AHEAD = 3; // answers that are fetched before they are needed
const PAUSE = 400; // milliseconds without marking, once an answer has changed under the marker's eyes

class Session {
  questions = [];
  question = null;
  pile = null; // null between two questions
  shown = null; // the pile whose answer is on the screen: no other can be marked
  undos = [];
  visit = 0;
  wantsNames = false;
  wantsNotebook = false;
  notBefore = 0;

  constructor(pack) {
    this.store = pack ? new PackStore(this, pack) : new ServerStore(this);
  }

  isWaiting = (pile, question = this.question) => pointsOf(question, pile) === null;

  waiting(question) {
    return question.piles?.filter((pile) => this.isWaiting(pile, question)).flatMap((pile) => pile.refs).length ?? question.waiting;
  }

  get queue() {
    const held = this.overview.held.filter((one) => !one.isUnreadable).map((one) => one.count);
    return [...this.questions.map((question) => this.waiting(question)), ...held].reduce((a, b) => a + b, 0);
  }

  // Read everything again, and stay on the same answer if it is still there.
  async refresh(target) {
    const mine = (this.refreshing = {});
    let fresh, sent, key;
    do {
      await this.store.idle;
      [sent, key] = [this.store.sent, target?.question ?? this.question?.key];
      const overview = await this.store.ask("overview");
      const { questions } = overview;
      const question = questions.find((one) => one.key === key) ?? questions.find((one) => this.waiting(one)) ?? questions[0];
      fresh = { overview, questions, question: question && (await this.loaded(question)) };
    } while (sent !== this.store.sent || key !== (target?.question ?? this.question?.key));
    if (mine !== this.refreshing) return;
    const [before, isFirst, ref] = [this.pile, !this.overview, (target ?? this.pile)?.refs[0]];
    const used = new Map(this.questions.map((one) => [one.key, one.used]));
    Object.assign(this, fresh);
    if (!this.question) return screen.draw(this);
    this.question.used = [...(used.get(this.question.key) ?? []), ...this.question.used];
    const same = this.apart(this.question.piles.find((pile) => pile.refs.includes(ref)), (target ?? before)?.refs);
    if (same && before && this.shown === before && before.refs.includes(ref) && !target) {
      this.pile = this.shown = same;
      return this.show(true);
    }
    if (!isFirst) this.notBefore = performance.now() + PAUSE;
    if (before && !same && !target) screen.alert("The answer that was on the screen has changed, or its question has.");
    this.go(same ?? (isFirst ? this.nextWaiting(null) : null));
  }

  async loaded(question) {
    if (!question.piles) {
      const found = await this.store.ask("question", { question: question.key });
      if (!question.piles) Object.assign(question, found);
    }
    question.used ??= question.piles.map((pile) => pile.marking.items);
    return question;
  }

  async open(key, ref) {
    const question = this.questions.find((one) => one.key === key);
    if (!question) return;
    this.pile = this.shown = null;
    screen.drawAnswer({ nodes: [] });
    const mine = (this.opening = {});
    try {
      await this.loaded(question);
      if (mine !== this.opening) return;
    } finally {
      if (mine === this.opening) this.opening = null;
    }
    this.question = question;
    this.go(question.piles.find((pile) => pile.refs.includes(ref)) ?? this.nextWaiting(null) ?? question.piles[0] ?? null);
  }

  after(pile) {
    const { piles } = this.question;
    const at = piles.indexOf(pile) + 1;
    return [...piles.slice(at), ...piles.slice(0, Math.max(0, at - 1))];
  }

  nextWaiting = (pile) => this.after(pile).find((other) => this.isWaiting(other)) ?? null;

  go(pile) {
    Object.assign(this, { pile, shown: null, visit: this.visit + 1, wasWaiting: !!pile && this.isWaiting(pile) });
    this.show();
  }

  fetched(pile, call) {
    const asked = { question: this.question.key, refs: pile.refs };
    const forget = (error) => {
      delete pile[call];
      throw error;
    };
    return (pile[call] ??= this.store.ask(call, asked).catch(forget));
  }

  async show(isInPlace = false) {
    const { pile } = this;
    screen.draw(this, isInPlace);
    if (!pile) return;
    try {
      const isWhole = this.store.isLive && (pile.needsNotebook || this.question.kind === "flags") !== this.wantsNotebook;
      const parts = await Promise.all([this.fetched(pile, "answer"), isWhole && this.fetched(pile, "notebook"), this.wantsNames && this.fetched(pile, "names")]);
      if (pile !== this.pile) return;
      this.shown = pile;
      screen.drawAnswer(...parts, isInPlace);
    } catch (error) {
      if (error instanceof Refused) return this.refresh();
      screen.drawTrouble(error.message);
      return setTimeout(() => pile === this.pile && this.show(), 1000);
    }
    const coming = this.after(pile).filter((other) => !this.wasWaiting || this.isWaiting(other));
    const near = coming.slice(0, AHEAD);
    near.forEach((other) => this.fetched(other, "answer").catch(() => {}));
    for (const other of this.after(pile)) if (!near.includes(other)) other.answer = other.notebook = undefined;
  }

  get mayMark() {
    return !!this.pile && this.shown === this.pile && performance.now() >= this.notBefore;
  }

  set(question, pile, now) {
    this.store.send("mark", { question: question.key, refs: pile.refs, was: pile.marking, now });
    Object.assign(pile, { marking: now, by: "" });
  }

  // All that is done to an answer in one visit is undone at once.
  mark(now) {
    if (!this.mayMark || isSame(now, this.pile.marking)) return;
    if (this.undos.at(-1)?.visit !== this.visit) {
      this.undos.push({ visit: this.visit, key: this.question.key, marks: [{ refs: this.pile.refs, was: this.pile.marking }] });
    }
    this.undos.at(-1).marks[0].now = now;
    this.set(this.question, this.pile, now);
    screen.draw(this, true);
  }

  markAndGo(now) {
    if (!this.mayMark) return;
    this.mark(now);
    this.next();
  }

  // In the queue, to the next answer that waits. Among those that are settled, to the very next.
  next() {
    if (this.opening) return; // a second Enter would skip the question that is loading
    if (!this.pile) {
      const others = [...this.questions.slice(this.questions.indexOf(this.question) + 1), ...this.questions];
      return this.open(others.find((question) => this.waiting(question))?.key);
    }
    const { piles } = this.question;
    const waiting = this.wasWaiting && this.after(this.pile).find((one) => this.isWaiting(one) && (one.marking.state !== "flagged" || piles.indexOf(one) > piles.indexOf(this.pile)));
    this.question.used.push(this.pile.marking.items);
    this.go((this.wasWaiting ? waiting : piles[piles.indexOf(this.pile) + 1]) ?? null);
    if (!this.queue && !this.pile && this.store.isLive) this.refresh();
  }

  // Those of a pile's answers as a pile of their own, so that a mark reaches no more than was meant.
  apart(pile, refs) {
    if (!pile || pile.refs.every((ref) => refs.includes(ref))) return pile;
    const part = (isIn) => ({ ...pile, refs: pile.refs.filter((ref) => refs.includes(ref) === isIn), answer: undefined, notebook: undefined, names: undefined });
    const parts = [part(true), part(false)];
    this.question.piles = this.question.piles.flatMap((other) => (other === pile ? parts : [other]));
    return parts[0];
  }

  single = (ref = this.pile.refs[0]) => this.go(this.apart(this.pile, [ref]));

  step(by) {
    const { piles } = this.question;
    const at = this.pile ? piles.indexOf(this.pile) + by : by > 0 ? 0 : piles.length - 1;
    if (piles[at]) this.go(piles[at]);
  }

  stepQuestion = (by) => this.open(this.questions[this.questions.indexOf(this.question) + by]?.key);

  changeRubric(rubric) {
    const { question } = this;
    const without = (marking) => ({ ...marking, items: marking.items.filter((id) => rubric.some((item) => item.id === id)) });
    const hit = question.piles.filter((pile) => !isSame(without(pile.marking), pile.marking));
    const marks = hit.map((pile) => ({ refs: pile.refs, was: pile.marking, now: without(pile.marking) }));
    const was = question.rubric;
    if (!this.setRubric(question, rubric)) return;
    this.undos.push({ key: question.key, rubric: { was, now: rubric }, marks });
    hit.forEach((pile) => (pile.marking = without(pile.marking)));
    screen.draw(this, true);
  }

  setRubric(question, rubric) {
    const bare = (items) => items.map(({ id, points, comment }) => ({ id, points, comment }));
    const [was, now] = [bare(question.rubric), bare(rubric)];
    if (JSON.stringify(was) === JSON.stringify(now)) return false;
    this.store.send("rubric", { question: question.key, was, now });
    question.rubric = now.map((item) => ({ ...item, html: question.rubric.find((old) => old.comment === item.comment)?.html }));
    return true;
  }

  // Only what still stands as this page left it.
  async undo() {
    const last = this.undos.pop();
    if (!last) return;
    const ref = last.rubric ? this.pile?.refs[0] : last.marks[0].refs[0];
    await this.open(last.key, ref);
    const { question } = this;
    if (question.key !== last.key) return;
    if (last.rubric) {
      const texts = (items) => JSON.stringify(items.map(({ id, points, comment }) => [id, points, comment]));
      if (texts(question.rubric) !== texts(last.rubric.now)) return screen.alert("Not undone: the rubric was changed elsewhere.");
      this.setRubric(question, last.rubric.was);
    }
    for (const { refs, was, now } of last.marks) {
      const piles = question.piles.filter((pile) => pile.refs.some((ref) => refs.includes(ref)) && isSame(pile.marking, now));
      if (!piles.length) screen.alert("Not undone: that answer, or its mark, has changed since.");
      piles.forEach((pile) => this.set(question, this.apart(pile, refs), was));
    }
    const ids = question.rubric.map((item) => item.id);
    question.piles.forEach((pile) => (pile.marking = { ...pile.marking, items: pile.marking.items.filter((id) => ids.includes(id)) }));
    this.go(question.piles.find((pile) => pile.refs.includes(ref)) ?? this.pile);
  }

  onStatus = () => this.overview && screen.drawStatus(this);
  onElsewhere = () => this.refresh();

  onSaved(call, change, reply) {
    const question = call === "rubric" && this.questions.find((one) => one.key === change.question);
    if (!question) return;
    question.rubric?.forEach((item) => (item.html ??= reply.rubric.find((one) => one.comment === item.comment)?.html));
    screen.draw(this, true);
  }

  onRefused(call, change, why) {
    const { points, comment } = change.now;
    const typed = call === "mark" ? [points !== null && figure(points), comment].filter(Boolean) : change.now.map((item) => item.comment).filter((text) => !change.was.some((item) => item.comment === text));
    screen.alert(`Not saved: ${why}.${typed.length ? ` You had typed: ${typed.join("; ")}` : ""}`);
    this.shown = null;
    setTimeout(() => this.refresh(call === "mark" ? change : undefined));
  }
}
