// The reader's answers, kept in the browser. docs/site.md describes the format.
// Each exercise has a key of its own, so two tabs never overwrite each other's work.

const VERSION = 1;
const FORMAT = "svm-course-progress";
const PREFIX = "svm-course/";
const unsaved = new Map(); // This holds what the browser refused to store.
const listeners = [];

/** Call `listener(name, elsewhere)` after each change. `elsewhere` means another tab or a file. */
export const watch = (listener) => listeners.push(listener);
const announce = (name, elsewhere) => listeners.forEach((listener) => listener(name, elsewhere));
addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && announce(key.slice(PREFIX.length), true));
// A page that comes back by the Back button has heard nothing while it was away.
addEventListener("pageshow", ({ persisted }) => persisted && Object.keys(everything()).forEach((name) => announce(name, true)));

const isText = (value) => typeof value === "string";
const isRecord = (record) =>
  Number.isFinite(record?.time) && typeof record.solved === "boolean"
  && (isText(record.answer) || (Array.isArray(record.answer) && record.answer.every(isText)));

function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function get(name) {
  const record = unsaved.get(name) ?? stored(name);
  return record?.version === VERSION && isRecord(record) ? record : undefined;
}

function put(name, record, elsewhere) {
  record = { ...record, version: VERSION };
  try {
    if (stored(name)?.version > VERSION) throw new Error("A later version of the site wrote this.");
    localStorage.setItem(PREFIX + name, JSON.stringify(record));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, record);
  }
  announce(name, elsewhere);
}

export function update(name, changes) {
  put(name, { answer: [], status: null, solved: false, first: null, ...get(name), ...changes, time: Date.now() }, false);
}

/** Whether an answer has been refused, or the next one will be. */
export function refused() {
  try {
    localStorage.setItem("svm-course-probe", "");
    localStorage.removeItem("svm-course-probe");
    return unsaved.size > 0;
  } catch {
    return true;
  }
}

export function everything() {
  let names = [];
  try {
    names = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  } catch {
    // Then all that there is has been kept in `unsaved`.
  }
  const records = [...new Set([...names, ...unsaved.keys()])].sort().map((name) => [name, get(name)]);
  return Object.fromEntries(records.filter(([, record]) => record));
}

export const toFile = () => JSON.stringify({ format: FORMAT, version: VERSION, exercises: everything() }, null, 1);

/** Merge a saved file into what is here, and give the number of its answers. */
export function fromFile(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    // It is refused just below.
  }
  if (file?.format !== FORMAT) throw new Error("That is not a file that “Save to a file” made.");
  if (file.version > VERSION) throw new Error("A later version of this site saved that file. Load it there.");
  const records = Object.entries(file.exercises ?? {});
  if (file.version !== VERSION || !records.every(([, record]) => isRecord(record))) {
    throw new Error("That file is damaged. Save it again from the browser that it came from.");
  }
  // An answer that passed is never replaced by one that has not. Otherwise the later one is kept.
  const ahead = (a, b) => (a.status === "passed") - (b.status === "passed") || a.time - b.time;
  for (const [name, theirs] of records) {
    const ours = get(name) ?? theirs;
    const [first = null] = [ours.first, theirs.first].filter(Boolean).sort((a, b) => a.time - b.time);
    put(name, { ...(ahead(theirs, ours) > 0 ? theirs : ours), solved: ours.solved || theirs.solved, first }, true);
  }
  return records.filter(([, record]) => !record.problem).length;
}
