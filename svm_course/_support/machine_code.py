"""The cache of the solver's machine code: one file, made in the background and checked when read.

numba's own cache is not used, because it misses a change to a function in another file, raises on
a damaged file or a full disk, and cannot be read from a folder that is not writable. Here the
file's name is a digest of all that the code depends on, and the file starts with its own checksum.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
# These folders hold the compiled code, so a change to any file in them makes the cache stale.
SOURCES = ("_support", "exact", "kernels", "models", "selection", "solvers")
KEPT = 4  # This many cache files stay in a folder, since several installations may share it.
# A lock file older than this many seconds is left over from a compiler that died.
LONGEST_COMPILATION = 600


class NotCompiled(Exception):
    """The cache holds no machine code for a function with these argument types."""


class Store:
    """The machine code of this process. It stands in for the cache of each numba function."""

    def __init__(self) -> None:
        self.ready = False  # whether calls should go to machine code
        self.missed: set[str] = set()  # the calls for which there was none
        self._entries: dict[str, bytes] = {}
        self._name = ""  # the name of the cache file, which is empty if numba cannot be used
        self._source = _source_digest()  # taken now, in case the files change under this process
        self._looked = self.is_compiling = False

    def is_ready(self) -> bool:
        """Whether there is machine code. The first call reads it, or sets about making it."""
        return self.has_compiler(start=True) and self.ready

    def has_compiler(self, start: bool = False) -> bool:
        """Whether numba can be used. With `start`, a first call compiles in the background."""
        if not self._looked:
            self._looked, self._name = True, _file_name(self._source)
            if self._name and not self._read() and start:
                threading.Thread(target=self._compile_elsewhere, daemon=True).start()
        return bool(self._name)

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Compile whatever is called inside this block and is still missing, and then save it."""
        count, self.ready, self.is_compiling = len(self._entries), True, True
        try:
            yield
        finally:
            self.is_compiling = False
        # If the source changed meanwhile, the code may match neither version, so it is not saved.
        if len(self._entries) > count and self._source == _source_digest():
            self._write()

    def dispatcher(self, function: Any, **options: Any) -> Any:
        """The numba function for a Python function, with this store as its cache."""
        import numba
        from numba.core import caching, compiler, serialize

        def key(signature: Any) -> str:
            return f"{function.__module__}.{function.__name__}{signature}"

        def load(signature: Any, context: Any) -> Any:
            if key(signature) in self._entries:
                context.refresh()
                parts = pickle.loads(self._entries[key(signature)])
                return compiler.CompileResult._rebuild(context, *parts)
            if not self.is_compiling:
                self.missed.add(key(signature))
                raise NotCompiled
            return None

        def save(signature: Any, result: Any) -> None:
            self._entries[key(signature)] = serialize.dumps(result._reduce())

        made = numba.njit(function, error_model="numpy", nogil=True, **options)
        made._cache = caching.NullCache()
        made._cache.load_overload, made._cache.save_overload = load, save
        return made

    def _read(self) -> bool:
        for folder in _folders():
            with suppress(OSError):
                content = (folder / self._name).read_bytes()
                if hashlib.sha256(content[32:]).digest() == content[:32]:
                    self._entries, self.ready = pickle.loads(content[32:]), True
                    return True
        return False

    def _write(self) -> None:
        content = pickle.dumps(self._entries)
        for folder in _folders():
            part = folder / f"{self._name}.{os.getpid()}.part"
            try:
                folder.mkdir(parents=True, exist_ok=True)
                part.write_bytes(hashlib.sha256(content).digest() + content)
                part.replace(folder / self._name)
                for old in sorted(folder.glob("svm-course-*.bin"), key=os.path.getmtime)[:-KEPT]:
                    old.unlink()
                return
            except OSError:
                with suppress(OSError):
                    part.unlink()

    def _compile_elsewhere(self) -> None:
        """Have one other process fill the cache, however many kernels start, and then read it."""
        for folder in _folders():
            lock = folder / f"{self._name}.lock"
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                while not _acquire(lock):
                    time.sleep(1)
                try:
                    if not self._read():
                        _run_compiler(lock)
                        self._read()
                finally:
                    lock.unlink(missing_ok=True)
                return


def _acquire(lock: Path) -> bool:
    """Take the lock if it is free. One whose compiler must have died is removed for a next try."""
    try:
        lock.touch(exist_ok=False)
    except FileExistsError:
        with suppress(FileNotFoundError):
            if abs(time.time() - lock.stat().st_mtime) > LONGEST_COMPILATION:
                lock.unlink()
        return False
    return True


def _run_compiler(lock: Path) -> None:
    """Run `precompile` in a process that outlives a restart of the kernel, and frees the lock."""
    path = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
    subprocess.run(
        [sys.executable, "-P", "-m", "svm_course.precompile", str(lock)],
        env=os.environ | {"PYTHONPATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=PACKAGE,
        start_new_session=True,
    )


def _folders() -> list[Path]:
    """Where the cache may be, in order of preference."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen).absolute()]
    return [PACKAGE / "__pycache__", Path(os.path.expanduser("~/.cache/numba")).absolute()]


def _file_name(source: str) -> str:
    """A name that changes with the source, the compiler and the processor, or "" without numba."""
    try:
        import llvmlite.binding as llvm
        import numba
        import numpy
        from numba.core.codegen import get_host_cpu_features
    except ImportError:
        return ""
    if getattr(numba.config, "DISABLE_JIT", False):
        return ""
    processor = llvm.get_host_cpu_name(), get_host_cpu_features()
    tools = sys.version, numba.__version__, numpy.__version__
    digest = hashlib.sha256(repr((source, tools, processor)).encode())
    return f"svm-course-{digest.hexdigest()[:24]}.bin"


def _source_digest() -> str:
    files = [file for folder in SOURCES for file in sorted((PACKAGE / folder).glob("*.py"))]
    digest = hashlib.sha256()
    for file in (*files, PACKAGE / "precompile.py"):
        with suppress(OSError):
            digest.update(file.read_bytes())
    return digest.hexdigest()


store = Store()
