// ipywidgets' own front end, joined to Python in a worker instead of to a Jupyter kernel.
import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import * as controls from "@jupyter-widgets/controls";
import { Widget } from "@lumino/widgets";
import anywidget from "anywidget";

const MODULES = { "@jupyter-widgets/base": base, "@jupyter-widgets/controls": controls, anywidget: anywidget(base) };
const IDLE = { content: { execution_state: "idle" } };

export class Manager extends ManagerBase {
  #listeners = new Map();
  #pending = new Set();

  constructor(python) {
    super();
    python.onmessage = ({ kind, comm, data, metadata }, buffers) => {
      const message = { content: { data }, metadata, buffers: buffers.map((bytes) => new DataView(bytes.buffer)) };
      const handled = kind === "comm_open"
        ? this.handle_comm_open(this.#comm(python, comm), message)
        : this.get_model(comm).then(() => this.#listeners.get(`${kind} ${comm}`)(message));
      this.#pending.add(handled);
      handled.finally(() => this.#pending.delete(handled));
    };
  }

  #comm(python, comm) {
    return {
      comm_id: comm,
      on_msg: (listener) => this.#listeners.set(`comm_msg ${comm}`, listener),
      on_close: (listener) => this.#listeners.set(`comm_close ${comm}`, listener),
      close() {},
      send(data, callbacks, _, buffers) {
        const [id, answer] = python.post({ do: "comm", comm, data }, buffers);
        // A slider holds its next value back until it hears that Python has dealt with the last.
        answer.catch(console.error).then(() => callbacks?.iopub?.status?.(IDLE));
        return `${id}`;
      },
    };
  }

  /** Show a widget inside an element, and give its view. */
  async show(id, element) {
    await Promise.all(this.#pending); // A canvas opens empty, and gets its first frame in an update.
    const view = await this.create_view(await this.get_model(id));
    Widget.attach(view.luminoWidget, element);
    return view;
  }

  loadClass = async (name, module) => MODULES[module][name];
  _get_comm_info = async () => ({});
}
