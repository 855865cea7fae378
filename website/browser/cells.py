"""Run one cell of a lesson, after only those earlier statements that it depends on.

A browser cannot run a whole lesson, since it has no cvxpy and no matplotlib.
"""

import ast
import contextlib
import copy
import linecache
import symtable
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

Namespace = dict[str, Any]

# Worked solutions count on these names, whether or not their lesson imports them.
_ALWAYS = "import math, numpy as np, svm_course as svm"
_serial = count(1)


def run(source: str, namespace: Namespace) -> Any:
    """Run a cell, and give the value of its last line."""
    file, body = _parse(source)
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), file, "exec"), namespace)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file, "eval"), namespace)
    return None


def prepared(source: str, earlier: Sequence[str]) -> Namespace:
    """A namespace that holds what `source` needs from the earlier cells.

    A statement that fails is passed over. The name that it defines is then missed where it is used.
    """
    namespace: Namespace = {"__name__": "__main__"}
    wanted: set[str] = set()
    for sets, reads in map(_names, reversed(_parse(source)[1])):
        wanted = (wanted - sets) | reads
    for file, statement in _needed(wanted, [_ALWAYS, *earlier]):
        with contextlib.suppress(Exception):
            exec(compile(ast.Module([statement], []), file, "exec"), namespace)
    return namespace


def _needed(wanted: set[str], cells: Sequence[str]) -> list[tuple[str, ast.stmt]]:
    """The statements that give these names the values that they have after the cells."""
    needed, open_names, at_the_end = [], wanted, wanted
    for cell in reversed(cells):
        if any(name in cell for name in open_names):  # Most cells need not even be parsed.
            for file, statement in reversed(list(_statements(cell))):
                sets, reads = _names(statement)
                if open_names & (sets | _changed(statement)):
                    needed.append((file, statement))
                    open_names = (open_names - sets) | reads
                    # A function reads its names when it is called, and they may be set by then.
                    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                        at_the_end = at_the_end | reads
    return needed[::-1] if at_the_end == wanted else _needed(at_the_end, cells)


def _names(code: ast.AST) -> tuple[set[str], set[str]]:
    """The global names that some code sets, and those that it reads."""
    top = symtable.symtable(ast.unparse(code), "<cell>", "exec")
    sets = {
        name.get_name() for name in top.get_symbols() if name.is_assigned() or name.is_imported()
    }
    reads = {name.get_name() for name in top.get_symbols() if name.is_referenced()}
    scopes = top.get_children()
    for scope in scopes:  # The list grows as it is read.
        reads |= {name.get_name() for name in scope.get_symbols() if name.is_global()}
        scopes += scope.get_children()
    return sets, reads | _changed(code)


def _changed(code: ast.AST) -> set[str]:
    """The names whose values a statement changes in place, as in `X[0] = 1` and `n += 1`."""
    targets = code.targets if isinstance(code, ast.Assign) else []
    parts: list[ast.AST] = [
        t.value for t in targets if isinstance(t, ast.Subscript | ast.Attribute)
    ]
    parts += [code.target] if isinstance(code, ast.AugAssign) else []
    return {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}


def _statements(source: str) -> Iterator[tuple[str, ast.stmt]]:
    """A cell's statements, with an import for each name. A cell that is not Python has none."""
    try:
        file, body = _parse(source)
        compile(source, file, "exec")  # Some errors, such as a stray `return`, show only now.
    except SyntaxError:
        return
    for statement in body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name in statement.names:
                single = copy.copy(statement)
                single.names = [name]
                yield file, single
        else:
            yield file, statement


def _parse(source: str) -> tuple[str, list[ast.stmt]]:
    """Give the source a file name, under which tracebacks and `inspect` can find its lines."""
    file = f"cell-{next(_serial)}.py"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return file, ast.parse(source, file).body
