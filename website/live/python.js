// The page's end of a worker that runs Python.

export class Python {
  #worker = new Worker(new URL(SITE.worker, import.meta.url), { type: "module" });
  #waiting = new Map();
  #count = 0;
  #end;
  /** Hears what Python says unasked, which is the widgets' messages. */
  onmessage = () => {};

  constructor() {
    /** Rejects when the worker fails or is stopped, and never resolves. */
    this.ended = new Promise((_, reject) => (this.#end = reject));
    const started = new Promise((resolve) => {
      this.#worker.onerror = (event) => this.stop(new Error(event.message ?? "a script did not load"));
      this.#worker.onmessage = ({ data }) =>
        data.ready ? resolve() : data.failed ? this.stop(new Error(data.failed)) : this.#hear(data);
    });
    this.ready = Promise.race([started, this.ended]);
    this.ready.catch(() => {}); // Whoever is waiting for an answer reports it.
  }

  /** Send a request to website/browser/serve.py. Gives its number, and a promise of the answer. */
  post(request, buffers = []) {
    const id = ++this.#count;
    this.#worker.postMessage({ text: JSON.stringify({ id, ...request }), buffers });
    return [id, new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }))];
  }

  ask(request) {
    return this.post(request)[1];
  }

  stop(reason) {
    this.#worker.terminate();
    this.#end(reason);
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.post = () => [0, Promise.reject(reason)];
  }

  #hear({ text, buffers }) {
    const message = JSON.parse(text);
    if (!message.id) return this.onmessage(message, buffers);
    const { resolve, reject } = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    message.error ? reject(new Error(message.error)) : resolve(message.answer);
  }
}
