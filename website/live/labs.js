// Puts each lab in the place of its still picture.
import { approached, button, cell, make, show } from "./dom.js";

const nextFrame = () => new Promise(requestAnimationFrame);

// A lab takes a few frames to measure itself and settle on a height.
async function settled(element) {
  let height;
  for (let same = 0, frames = 0; same < 3 && frames < 40; frames++) {
    await nextFrame();
    const now = element.getBoundingClientRect().height;
    const painted = element.querySelector(".svm-stage > canvas")?.view?.painted;
    same = painted && now === height ? same + 1 : 0;
    height = now;
  }
  return height;
}

// Not every browser keeps the reader's place when something above the window changes its height.
function keepingPlace(element, change) {
  const before = element.getBoundingClientRect().bottom;
  change();
  if (before < 0) scrollBy({ top: element.getBoundingClientRect().bottom - before, behavior: "instant" });
}

class Slot {
  constructor({ cell: number, followers }) {
    Object.assign(this, { number, followers, output: cell(number).querySelector(".cell_output") });
    this.note = make("p", { className: "lab-wait" }, "Starting Python in your browser…");
    this.output.append(this.note);
  }

  #unseen() {
    return this.output.appendChild(make("div", { className: "lab-view mathjax_ignore" }));
  }

  /** Make the still picture's place as tall as the lab will be. */
  async reserve(manager, id) {
    const place = this.#unseen();
    const view = await manager.show(id, place);
    const height = await settled(place);
    view.remove();
    place.remove();
    keepingPlace(this.output, () => this.output.style.setProperty("--lab-height", `${height}px`));
  }

  async start(python, manager, cells) {
    const request = { do: "lab", source: cells[this.number], earlier: cells.slice(0, this.number) };
    const widget = await python.ask(request);
    const place = this.#unseen();
    await manager.show(widget, place);
    await settled(place);
    keepingPlace(this.output, () => this.output.classList.add("lab-live"));
    for (const number of this.followers) {
      const result = cell(number).querySelector(".cell_output .output");
      const run = async () =>
        show(result, await python.ask({ do: "follow_up", source: cells[number], widget }));
      cell(number).querySelector(".cell_input").append(button("Run", run, "run-cell live-only"));
    }
  }

  fail(error) {
    this.note.textContent = `This lab could not start in the browser (${error.message}). Try it in the notebook.`;
  }
}

function addStyles() {
  const href = new URL(SITE.styles, import.meta.url);
  return new Promise((onload, onerror) => document.head.append(make("link", { rel: "stylesheet", href, onload, onerror })));
}

/** Load what shows the widgets of this Python. */
export async function widgetManager(python) {
  const [{ Manager }] = await Promise.all([import("./widgets.js"), addStyles()]);
  // A lab repaints when an attribute of the page changes, which the system's theme alone does not do.
  matchMedia("(prefers-color-scheme: dark)").onchange = ({ matches }) => (document.body.dataset.systemDark = matches);
  return new Manager(python);
}

export async function addLabs(python, managing, { labs, cells }, page) {
  const slots = labs.map((lab) => new Slot(lab));
  const frames = fetch(new URL(`frames/${page}.json`, import.meta.url)).then((response) => response.json());
  const [manager, saved] = await Promise.all([managing, frames]);
  await manager.set_state(saved);
  await Promise.all(slots.map(async (slot, i) => {
    const reserved = slot.reserve(manager, saved.labs[i]);
    // The first lab starts at once, so that its imports are done before the reader gets to any.
    await Promise.all([python.ready, i && approached(slot.output), reserved]);
    await slot.start(python, manager, cells).catch((error) => slot.fail(error));
  }));
}
