// Shows in the menu and on the map how many exercises are solved, and saves and loads the answers.
import { button, make } from "./dom.js";
import * as store from "./store.js";

function saveToFile() {
  const href = URL.createObjectURL(new Blob([store.toFile()], { type: "application/json" }));
  make("a", { href, download: "svm-course-progress.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** A warning that shows itself whenever the browser refuses to store. */
export function refusalNote() {
  const note = make("p", { className: "refusal", role: "alert" },
    "This browser is not storing your answers. To keep them, ", button("save them to a file", saveToFile, "link"),
    " before you leave this page.");
  const refresh = () => (note.hidden = !store.refused());
  refresh();
  store.watch(refresh);
  return note;
}

function fileButtons() {
  const said = make("p", { role: "status" });
  const input = make("input", { type: "file", accept: ".json,application/json", hidden: true });
  input.onchange = async () => {
    const [file] = input.files;
    try {
      // No file of answers comes near this size, so the rest of a larger one need not be read.
      const count = store.fromFile(await file.slice(0, 20e6).text());
      said.textContent = `Loaded ${count} ${count === 1 ? "answer" : "answers"}.`;
    } catch (error) {
      said.textContent = `${error.message} Nothing was changed.`;
    }
    input.value = "";
  };
  return [button("Save to a file", saveToFile), " ", button("Load", () => input.click()), input, said];
}

export function addProgress() {
  const solved = (names) => names.filter((name) => store.get(name)?.solved).length;
  const badges = [...document.querySelectorAll(".sidebar-tree a, .map a")].flatMap((link) => {
    const names = SITE.exercises[link.pathname.split("/").pop().replace(/\.html$/, "")];
    const isLesson = link.pathname.includes("/notebooks/") && names?.length;
    return isLesson ? [[link.appendChild(make("small", { className: "tally" })), names]] : [];
  });
  const all = Object.values(SITE.exercises).flat();
  const [total, bar] = [make("p"), make("progress", { max: all.length, ariaLabel: "Exercises solved" })];
  document.querySelector(".sidebar-tree").before(make("div", { className: "standing" }, total, bar, ...fileButtons(), refusalNote()));

  function refresh() {
    bar.value = solved(all);
    total.textContent = `${bar.value} of ${all.length} exercises solved`;
    for (const [badge, names] of badges) {
      const count = solved(names);
      badge.textContent = `${count === names.length ? "✓ " : ""}${count}/${names.length}`;
      badge.title = `${count} of ${names.length} exercises solved`;
      badge.classList.toggle("begun", count > 0);
    }
  }
  refresh();
  store.watch(refresh);
}
