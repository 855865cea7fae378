// Brings a page to life. site.js calls `start`, and goes back to the still page if that rejects.
import { addExercises } from "./exercises.js";
import { addLabs, widgetManager } from "./labs.js";
import { addPractice } from "./practice.js";
import { addProgress } from "./progress.js";
import { Python } from "./python.js";

export async function start(path, parsed) {
  const name = path.split("/").pop();
  // Python takes longest, so it starts before the page has been read to its end.
  const python = name in SITE.exercises && new Python();
  await parsed;
  addProgress();
  if (!python) return;
  const lesson = JSON.parse(document.getElementById("lesson").textContent);
  try {
    const manager = widgetManager(python);
    await Promise.all([
      addLabs(python, manager, lesson, name), addExercises(lesson, name), addPractice(python, manager), python.ended,
    ]);
  } catch (error) {
    python.stop(error);
    throw error;
  }
}
