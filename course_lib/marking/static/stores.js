// Where answers come from and marks go: the server, or the pack and the browser's own storage.
class Refused extends Error {}

const storage = {
  read(key, otherwise) {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? otherwise;
    } catch {
      return otherwise;
    }
  },
  keys() {
    try {
      return Object.keys(localStorage);
    } catch {
      return [];
    }
  },
  write(key, value) {
    try {
      value === null ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
};

// Changes are sent in order. Until each is answered, the browser keeps it, through a reload too.
class ServerStore {
  isLive = true;
  token = new URLSearchParams(location.search).get("token");
  prefix = `marking/${this.token.slice(0, 8)}/`;
  key = this.prefix + crypto.randomUUID();
  outbox = [];
  sent = 0;
  trouble = "";

  constructor(listener) {
    this.listener = listener;
    const left = storage.keys().filter((key) => key.startsWith(this.prefix));
    left.flatMap((key) => storage.read(key, [])).forEach(({ call, change }) => this.send(call, change));
    left.forEach((key) => storage.write(key, null));
    addEventListener("beforeunload", (event) => this.outbox.length && event.preventDefault());
  }

  async ask(call, body = {}) {
    const options = { method: "POST", headers: { Authorization: `token ${this.token}` }, body: JSON.stringify(body) };
    const reply = await fetch(`/${call}`, options).catch(() => {
      throw new Error("The server does not answer. Run course mark again, and this page will go on");
    });
    if (reply.ok) return reply.json();
    throw new ([400, 409].includes(reply.status) ? Refused : Error)(await reply.text());
  }

  send(call, change) {
    this.sent += 1;
    this.outbox.push({ call, change });
    storage.write(this.key, this.outbox);
    if (this.outbox.length === 1) this.idle = this.flush();
  }

  async flush() {
    while (this.outbox.length) {
      const { call, change } = this.outbox[0];
      try {
        this.listener.onSaved(call, change, await this.ask(call, change));
      } catch (error) {
        if (!(error instanceof Refused)) {
          this.trouble = error.message;
          this.listener.onStatus();
          await new Promise((resolve) => setTimeout(resolve, 1000));
          continue;
        }
        this.listener.onRefused(call, change, error.message);
      }
      this.trouble = "";
      this.outbox.shift();
      storage.write(this.key, this.outbox.length ? this.outbox : null);
      this.listener.onStatus();
    }
  }

  get status() {
    if (this.trouble) return `${plural(this.outbox.length, "change")} kept in this browser, not saved yet. ${this.trouble}.`;
    return this.outbox.length ? "Saving…" : "All saved";
  }
}

class PackStore {
  isLive = false;
  sent = 0;
  trouble = "";

  constructor(listener, pack) {
    Object.assign(this, { listener, pack, key: `marking/pack/${pack.id}`, kept: { marks: {}, downloaded: 0 } });
    addEventListener("storage", (event) => event.key === this.key && listener.onElsewhere());
    addEventListener("beforeunload", (event) => this.trouble && this.unsaved && event.preventDefault());
  }

  get state() {
    return (this.kept = this.trouble ? this.kept : storage.read(this.key, this.kept));
  }

  keep(state) {
    this.kept = state;
    this.trouble = storage.write(this.key, state) ? "" : "This browser keeps nothing: save your marks before you close or reload the page.";
    this.listener.onStatus();
  }

  async ask(call, { question, refs } = {}) {
    if (call === "answer") {
      const html = this.pack.answers[refs[0]];
      return { html: html.replace(/<img data-picture="(\d+)"/g, (_, number) => `<img src="${this.pack.pictures[number]}"`) };
    }
    const { marks } = this.state;
    const load = (key) => {
      const found = structuredClone(this.pack.questions[key]);
      found.piles.forEach((pile) => (pile.marking = marks[pile.refs[0]]?.marking ?? pile.marking));
      return found;
    };
    if (call === "question") return load(question);
    return { held: [], questions: this.pack.headings.map((one) => ({ ...one, ...load(one.key) })) };
  }

  send(_call, { refs, now }) {
    const state = this.state;
    const time = Math.max(Date.now(), state.downloaded + 1, (state.marks[refs[0]]?.time ?? 0) + 1);
    this.sent += 1;
    this.keep({ ...state, marks: { ...state.marks, [refs[0]]: { marking: now, time } } });
  }

  get unsaved() {
    const { marks, downloaded } = this.state;
    return Object.values(marks).filter(({ time }) => time > downloaded).length;
  }

  get status() {
    return this.trouble || (this.unsaved ? `${plural(this.unsaved, "mark")} kept in this browser, not in a file yet` : "");
  }

  download() {
    const { format, id, assignment, marker } = this.pack;
    const { marks } = this.state;
    const file = new Blob([JSON.stringify({ format, pack: id, assignment, marker, marks })], { type: "application/json" });
    element("a", { href: URL.createObjectURL(file), download: `${assignment}-${marker}-marks.json` }).click();
    this.keep({ marks, downloaded: Math.max(0, ...Object.values(marks).map(({ time }) => time)) });
  }
}
