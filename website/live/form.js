// The form around an answer: the Check and Stop buttons, the verdict, and the link to the store.
import { Stopped, ask, warmUp } from "./checker.js";
import { button, make, show } from "./dom.js";
import { refusalNote } from "./progress.js";
import * as store from "./store.js";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class Form {
  verdict = make("div", { className: "verdict", role: "status" });
  #badge = make("span", { className: "badge" });
  #checking = null;
  #check = button("Check", () => this.check(), "primary");
  #stop = Object.assign(button("Stop", () => this.#checking?.abort()), { hidden: true });
  buttons = make("div", { className: "buttons" }, this.#check, this.#stop, this.#badge);

  /** `makeInput(changed, check)` gives the input, and `request(answer)` what to ask of Python. */
  constructor(name, makeInput, request) {
    Object.assign(this, { name, request });
    this.input = makeInput(() => this.changed(), () => this.check());
    this.element = make("div", { className: "answer live-only" }, this.input.element, this.buttons, this.verdict, refusalNote());
    for (const part of [this.element, ...(this.input.fields ?? [])]) part.addEventListener("focusin", warmUp);
    this.input.set(store.get(name)?.answer);
    store.watch((changed, elsewhere) => elsewhere && changed === name && this.#restore());
    this.#showState();
  }

  changed() {
    this.verdict.classList.add("stale");
    store.update(this.name, { answer: this.input.get(), status: null });
    this.#showState();
  }

  /** Take up the stored answer, after another tab or a file has changed it. */
  #restore() {
    const answer = store.get(this.name)?.answer;
    if (!same(answer, this.input.get())) this.verdict.replaceChildren();
    this.input.set(answer);
    this.#showState();
  }

  async check() {
    if (this.#checking) return;
    const answer = this.input.get();
    this.#setChecking(new AbortController());
    try {
      const { status, html } = await ask(this.request(answer), this.#checking.signal);
      // The reader may have typed on meanwhile, and then the verdict is about an earlier answer.
      const [record, current] = [store.get(this.name), same(answer, this.input.get())];
      const solved = status === "passed" || Boolean(record?.solved);
      const first = record?.first ?? (status === "not attempted" ? null : { right: solved, time: Date.now() });
      store.update(this.name, { solved, first, ...(current && { answer, status }) });
      this.verdict.classList.toggle("stale", !current);
      show(this.verdict, html);
    } catch (error) {
      const why = error instanceof Stopped ? error.message : `The check could not run (${error.message}). Try again.`;
      this.verdict.classList.remove("stale");
      this.verdict.replaceChildren(make("p", { className: "trouble" }, `${why} Your answer is still here.`));
    }
    this.#setChecking(null);
  }

  #setChecking(controller) {
    if (!controller && document.activeElement === this.#stop) this.#check.focus();
    this.#checking = controller;
    this.#stop.hidden = !controller;
    this.element.ariaBusy = Boolean(controller);
    this.#showState();
  }

  #showState() {
    const { status, solved } = store.get(this.name) ?? {};
    const words = status === "passed" ? "✓ Solved" : solved ? "✓ Solved earlier" : status === "failed" ? "Not solved yet" : "";
    this.#badge.textContent = this.#checking ? "Checking…" : words;
    this.#badge.classList.toggle("solved", Boolean(solved) && !this.#checking);
  }
}
