// Gives each exercise of a lesson its form.
import { button, cell, make } from "./dom.js";
import { Form } from "./form.js";
import { boxes, options } from "./inputs.js";

// The items of the lists between an exercise's heading and its form.
function itemsBefore(place) {
  const items = [...place.closest("section").querySelectorAll("li:not(:has(input))")];
  return items.filter((item) => item.compareDocumentPosition(place) & Node.DOCUMENT_POSITION_FOLLOWING);
}

function notHere(needs, page) {
  const names = needs.map((name) => (name === "sklearn" ? "scikit-learn" : name)).join(" and ");
  return make("p", { className: "needs live-only" },
    `This exercise needs ${names}, which cannot run in this page. To have it checked, `,
    make("a", { href: `${page}.ipynb`, download: "" }, "download the notebook"), " and ",
    make("a", { href: "../README.html" }, "install the course"), ".");
}

export async function addExercises({ cells, exercises }, page) {
  const forms = new Map();
  const { editor } = exercises.some((exercise) => exercise.stub) ? await import("./editor.js") : {};

  // As in the notebook, an answer may call the functions that the reader wrote further up.
  function cellsBefore(number) {
    const earlier = cells.slice(0, number);
    for (const { name, cell, stub } of exercises) if (stub && cell < number) earlier[cell] = forms.get(name).input.get();
    return earlier;
  }

  for (const { name, cell: number, needs, stub, argument, ...form } of exercises) {
    const place = document.querySelector(`[data-exercise="${name}"]`);
    if (needs) {
      place.append(notHere(needs, page));
      continue;
    }
    const input = (changed, check) => stub ? editor(stub, changed, check)
      : form.boxes ? boxes(form.boxes, changed, check) : options(form.options, itemsBefore(place), changed);
    const request = (answer) => ({ do: "check", name, answer, argument, earlier: cellsBefore(number) });
    const made = new Form(name, input, request);
    if (stub) {
      const startOver = () => (made.input.set(stub), made.changed());
      made.buttons.append(make("small", {}, "Shift+Enter checks. Esc, then Tab, leaves the editor."),
        Object.assign(button("Start over", startOver), { title: "Undo in the editor brings your code back" }));
    }
    forms.set(name, made);
    place.append(made.element);
    cell(number)?.classList.add("still-only");
  }
}
