// A code editor, with the interface of the inputs in inputs.js.
import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { EditorView, minimalSetup } from "codemirror";

export function editor(stub, changed, check) {
  let setting = false;
  const run = () => (check(), true);
  const view = new EditorView({
    doc: stub,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, indentWithTab]),
      minimalSetup, lineNumbers(), python(), indentUnit.of("    "), syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": "Your code" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && !setting && changed()),
    ],
  });
  // Sphinx would take a slash as its shortcut to the search box.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    element: view.dom,
    get: () => view.state.doc.toString(),
    set(answer) {
      const insert = typeof answer === "string" ? answer : stub;
      setting = true;
      if (insert !== this.get()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
      setting = false;
    },
  };
}
