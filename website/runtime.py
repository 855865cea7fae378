"""Make the files that run the course in a browser: Python, its packages and the page's scripts.

Each file is named by its contents, so a browser may keep it for good. What does not depend on the
course is downloaded and compiled once, and kept in build/cache.
"""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from svm_course.datasets import real
from website.contents import ROOT, source_files

LIVE = ROOT / "website" / "live"
CACHE = ROOT / "build" / "cache"
PYODIDE = LIVE / "node_modules" / "pyodide"

# These two belong to the version of Pyodide in package.json.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
STANDARD_LIBRARY = f"lib/python{PYTHON}"
SITE_PACKAGES = f"{STANDARD_LIBRARY}/site-packages"

# What no lab and no exercise can use, as patterns for paths in a wheel or the standard library.
UNUSED = """
    */tests/* *_tests.* *.pyi *.pxd *.h *.c *.a *.f90 *.js *.map *.data/* */RECORD
    numpy/f2py/* numpy/_core/include/* numpy/random/_examples/* numpy/_pyinstaller/*
    _pyrepl/* dbm/* doctest.py ftplib.py http/* imaplib.py mailbox.py multiprocessing/* pdb.py
    pickletools.py poplib.py smtplib.py sqlite3/* wsgiref/* xmlrpc/* bdb.py optparse.py
    plistlib.py tarfile.py tomllib/* trace.py _pyio.py _pydatetime.py
""".split()  # noqa: SIM905


def write(folder: Path, facts: dict[str, Any]) -> str:
    """Write the files into a folder, and give the name of the script that starts a page.

    The scripts know `facts` as the constant SITE.
    """
    fixed = _fixed_parts()
    archives = {path.stem: path.read_bytes() for path in sorted(fixed.glob("*.bin"))}
    archives["course"] = _course()
    folder.mkdir(parents=True, exist_ok=True)
    names = {}
    for part, content in archives.items():
        names[part] = f"{part}-{_digest(content)}.bin"
        (folder / names[part]).write_bytes(content)
    site = json.dumps({**facts, "archives": names, "library": f"/{STANDARD_LIBRARY}"})
    return _run("node", "bundle.js", folder, fixed / "anywidget.js", site).strip()


def _fixed_parts() -> Path:
    """The folder that holds the interpreter and the pinned packages, made if it is not there."""
    lock = (LIVE / "package-lock.json").read_bytes()
    installed = LIVE / "node_modules" / f".installed-{_digest(lock)}"
    if not installed.exists():
        _run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        installed.touch()
    recipe = lock + (LIVE / "wheels.txt").read_bytes() + Path(__file__).read_bytes()
    folder = CACHE / _digest(recipe)
    if not folder.exists():
        print("Packing Python for the browser. This takes a minute, the first time only.")
        shutil.rmtree(CACHE, ignore_errors=True)
        CACHE.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            _pack_fixed_parts(Path(scratch), done := Path(scratch, "done"))
            done.rename(folder)
    return folder


def _pack_fixed_parts(scratch: Path, done: Path) -> None:
    done.mkdir()
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    target = ["--python-version", PYTHON, "--platform", PLATFORM]
    _run(*pip, *target, "--require-hashes", "--requirement", "wheels.txt", "--dest", scratch)
    stage = scratch / "stage"
    _extract(PYODIDE / "python_stdlib.zip", stage / "library" / STANDARD_LIBRARY)
    for wheel in scratch.glob("*.whl"):
        # NumPy has an archive of its own, as a private window caches no file above about 6 MB.
        archive = "numpy" if wheel.name.startswith("numpy-") else "library"
        _extract(wheel, stage / archive / SITE_PACKAGES)
    with zipfile.ZipFile(next(scratch.glob("anywidget-*.whl"))) as anywidget:
        (done / "anywidget.js").write_bytes(anywidget.read("anywidget/nbextension/index.js"))
    for part in stage.iterdir():
        # NumPy edits its own docstrings as it is imported, so it keeps them.
        _run("node", "bytecode.js", part, "0" if part.name == "numpy" else "2", "drop")
        (done / f"{part.name}.bin").write_bytes(_archive(part))
    interpreter = (PYODIDE / "pyodide.asm.wasm").read_bytes()
    (done / "interpreter.bin").write_bytes(gzip.compress(interpreter, mtime=0))


def _extract(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as source:
        names = source.namelist()
        source.extractall(folder, [n for n in names if not any(fnmatch(n, p) for p in UNUSED)])


def _course() -> bytes:
    """The package with its data sets, and the code that serves a page. Both keep their source."""
    with tempfile.TemporaryDirectory() as stage:
        packages = Path(stage, SITE_PACKAGES)
        for file in source_files("svm_course", "website/browser", "website/__init__.py"):
            # Of the commands' code, a page uses only the Markdown parser.
            if not file.is_relative_to("svm_course/cli") or file.stem in ("__init__", "markdown"):
                (packages / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / file, packages / file)
        real.save_arrays(packages / real.ARRAYS.resolve().relative_to(ROOT))
        _run("node", "bytecode.js", stage, "0", "keep")
        return _archive(Path(stage))


def _archive(folder: Path) -> bytes:
    """A folder, gzipped: a line of JSON with each file's path and size, and then the files.

    The browser unpacks this much sooner than Python could unpack a zip file, and it arrives
    compressed whether or not the web server compresses.
    """
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = {f"/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}
    index = json.dumps({name: len(content) for name, content in files.items()})
    return gzip.compress(b"".join([index.encode(), b"\n", *files.values()]), mtime=0)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _run(program: str, *arguments: str | Path) -> str:
    command = [shutil.which(program) or program, *map(str, arguments)]
    result = subprocess.run(command, cwd=LIVE, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(
            f"{result.stdout}{result.stderr}\nThe live site could not be built, because "
            f"`{Path(program).name} {' '.join(command[1:3])}` failed. The first build needs the "
            "network. `make site ARGS=--still` builds the site with still pictures, and needs none."
        )
    return result.stdout
