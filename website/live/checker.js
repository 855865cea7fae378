// The Python that checks answers. It is not the labs' Python, so stopping it loses nothing.
import { Python } from "./python.js";

// The exercises stop a slow call themselves after 20 seconds. This is for what they cannot stop.
const PATIENCE = 30;
let python;
let queue = Promise.resolve();

export class Stopped extends Error {}

export function warmUp() {
  if (!python) {
    const started = (python = new Python());
    started.ended.catch(() => python === started && (python = null));
  }
  return python;
}

/** Ask when the earlier requests are done. `signal` stops this one, whether it waits or runs. */
export function ask(request, signal = new AbortController().signal) {
  const stopped = new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Stopped("You stopped the check."))));
  const answer = queue.then(async () => {
    const worker = warmUp();
    await Promise.race([stopped, worker.ready]);
    stopped.catch((reason) => worker.stop(reason));
    const late = new Stopped(`Your code was stopped after ${PATIENCE} seconds. Does every loop end?`);
    const timer = setTimeout(() => worker.stop(late), 1000 * PATIENCE);
    return worker.ask(request).finally(() => clearTimeout(timer));
  });
  queue = answer.catch(() => {});
  return Promise.race([answer, stopped]);
}
