// Runs Python off the page's thread, and passes messages between the page and website/browser.
import { loadPyodide } from "pyodide";

// A file is named by its contents, so a cached copy is good unless it arrived damaged.
async function download(name) {
  const unzipped = async (cache) => {
    const response = await fetch(new URL(name, import.meta.url), { cache });
    if (!response.ok) throw new Error(`${name} gave HTTP ${response.status}`);
    return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  };
  return new Uint8Array(await unzipped("force-cache").catch(() => unzipped("reload")));
}

// The format is that of `_archive` in runtime.py.
function unpack(FS, bytes) {
  let at = bytes.indexOf(10) + 1;
  for (const [path, size] of Object.entries(JSON.parse(new TextDecoder().decode(bytes.subarray(0, at))))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at, (at += size)), { canOwn: true });
  }
}

async function start() {
  const { interpreter, library, ...packages } = Object.fromEntries(
    Object.entries(SITE.archives).map(([part, name]) => [part, download(name)]));
  const later = Promise.all(Object.values(packages));
  later.catch(() => {}); // It is awaited below, once the interpreter is up.
  const [wasm, files, { default: createPyodideModule }] =
    await Promise.all([interpreter, library, import("pyodide/pyodide.asm.mjs")]);

  // Pyodide asks for two files, which are here already. Nothing else is fetched from now on.
  globalThis.fetch = async (url) => `${url}`.endsWith(".wasm")
    ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
    : new Response("");
  // Pyodide only logs a failure to instantiate, and would then wait for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  const python = await new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(reject);
    loadPyodide({
      indexURL: new URL(".", import.meta.url).href,
      createPyodideModule,
      lockFileContents: { info: SITE.pyodide, packages: {} },
      env: { PYTHONPATH: SITE.library, JUPYTER_WIDGETS_ECHO: "0" },
      fsInit: (FS) => unpack(FS, files),
    }).then(resolve, reject);
  });
  for (const archive of await later) unpack(python.FS, archive);
  return python.pyimport("website.browser.serve").listener((text, buffers) => postMessage({ text, buffers }));
}

const listening = start();
listening.then(() => postMessage({ ready: true }), (error) => postMessage({ failed: `${error.message ?? error}` }));
onmessage = async ({ data }) => {
  const hear = await listening.catch(() => null);
  try {
    hear?.(data.text, data.buffers);
  } catch (error) {
    postMessage({ failed: `${error.message ?? error}` });
  }
};
