// Compile a folder's Python with the browser's own version: node bytecode.js FOLDER OPTIMIZE SOURCE
// OPTIMIZE is 2 to leave docstrings out, and SOURCE is "keep" or "drop".
import { loadPyodide } from "pyodide";

const [folder, optimize, source] = process.argv.slice(2);
// Without the columns that tracebacks underline, bytecode is a fifth smaller.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/stage", folder);
python.runPython(`
import py_compile
from pathlib import Path

for file in sorted(Path("/stage").rglob("*.py")):
    py_compile.compile(
        str(file),
        cfile=None if keep else f"{file}c",
        dfile=str(file).removeprefix("/stage"),
        doraise=True,
        optimize=optimize,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    if not keep:
        file.unlink()
`, { globals: python.toPy({ optimize: Number(optimize), keep: source === "keep" }) });
