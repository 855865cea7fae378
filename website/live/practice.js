// "Another one" at the end of a lesson, and the mixed review.
import { approached, button, make, show } from "./dom.js";
import { Form } from "./form.js";
import { boxes } from "./inputs.js";
import * as store from "./store.js";

// What `practice.review` takes: the exercises tried, by lesson, and then the problems' first tries.
function history() {
  const records = store.everything();
  const exercises = Object.entries(SITE.exercises).flatMap(([page, names]) =>
    names.filter((name) => records[name]?.first).map((name) => [parseInt(page), records[name].solved]));
  const problems = Object.entries(records)
    .filter(([name, { first }]) => name.startsWith("problem:") && first)
    .sort(([, a], [, b]) => a.first.time - b.first.time)
    .map(([name, { first }]) => [name.split(":")[1], first.right]);
  return [...exercises, ...problems];
}

function source(lesson) {
  const page = Object.keys(SITE.exercises).find((page) => parseInt(page) === lesson);
  return make("p", { className: "source" }, make("a", { href: `notebooks/${page}.html` }, `From lesson ${lesson}`));
}

export async function addPractice(python, managing) {
  const place = document.querySelector("[data-practice]");
  if (!place) return;
  const lesson = place.dataset.practice === "review" ? null : Number(place.dataset.practice);
  const bookmark = `practice:${place.dataset.practice}`;
  const note = make("p", { className: "lab-wait" }, "Starting Python in your browser…");
  const box = place.appendChild(make("div", { className: "problem live-only" }, note));
  let view;

  async function pose(fresh) {
    const key = store.get(bookmark)?.problem;
    const problem = await python.ask({ do: "pose", lesson, key: key ? `${key}` : null, fresh, history: history() });
    if (problem.key !== key) store.update(bookmark, { problem: problem.key });
    const [statement, figure, help] = [make("div", { className: "statement", tabIndex: -1 }), make("div", { className: "figure-only" }), make("div")];
    const form = new Form(`problem:${problem.key}`,
      (changed, check) => boxes(problem.parts, changed, check),
      (answer) => ({ do: "check_problem", key: problem.key, answer }));
    form.buttons.append(button("Another one", () => next(true)));
    view?.remove();
    box.replaceChildren(lesson === null ? source(problem.lesson) : "", statement, figure, form.element, help);
    place.classList.add("posed");
    await Promise.all([show(statement, problem.statement), show(help, problem.help)]);
    view = problem.figure && (await (await managing).show(problem.figure, figure));
    if (fresh) statement.focus();
  }

  function next(fresh) {
    const fail = (error) => box.append(make("p", { className: "trouble" }, `No problem could be made (${error.message}).`));
    if (box.ariaBusy === "true") return;
    box.ariaBusy = true;
    pose(fresh).catch(fail).finally(() => (box.ariaBusy = false));
  }

  await Promise.all([approached(place), python.ready, managing]);
  next(false);
}
