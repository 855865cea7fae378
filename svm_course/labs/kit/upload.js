// Reports the chosen file in the form that ipywidgets' FileUpload expects.
function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-button widget-upload",
    textContent: model.get("description"),
    style: "width: 100%; height: 2em; margin: 0",
    onclick: () => input.click(),
  });
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const content = await file.slice(0, model.get("most_bytes")).arrayBuffer();
    const { name, type, size, lastModified } = file;
    model.set("value", [{ name, type, size, content, last_modified: lastModified }]);
    model.save_changes();
    input.value = ""; // The same file, once mended, can then be chosen again.
  };
  el.append(button, input);
}

export default { render };
