"""Read a function's source: to show a solution, and to recognize an untouched stub."""

import ast
import dis
import inspect
import textwrap
import tokenize
from collections.abc import Callable
from typing import Any

_IDLE_INSTRUCTIONS = {"RESUME", "NOP", "RETURN_VALUE"}


def listing(function: Callable[..., Any]) -> str:
    """The source as a student would write it, with no decorator and no annotations."""
    lines = textwrap.dedent(inspect.getsource(function)).splitlines()
    definition = ast.parse("\n".join(lines)).body[0]
    assert isinstance(definition, ast.FunctionDef), "a solution is written with def"
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    start = definition.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith(("#", "@")):
        start -= 1
    return "\n".join([f"def {definition.name}({ast.unparse(definition.args)}):", *lines[start:]])


def is_stub(function: Callable[..., Any]) -> bool:
    """Whether the function does nothing, or has a `...` still to be filled in."""
    if not inspect.isfunction(function):
        return False
    if all(map(_is_idle, dis.get_instructions(function))):
        return True
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError, tokenize.TokenError):
        return False  # It was typed at a prompt, or is a lambda inside a longer statement.
    # Only the body is the reader's to fill in. A decorator may hold dots of its own.
    return isinstance(definition, ast.FunctionDef) and _has_gap(ast.Module(definition.body, []))


def _is_idle(instruction: dis.Instruction) -> bool:
    loads_none = instruction.opname.endswith("_CONST") and instruction.argval is None
    return loads_none or instruction.opname in _IDLE_INSTRUCTIONS


def _is_dots(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Expr) else node
    return isinstance(value, ast.Constant) and value.value is ...


def _has_gap(node: ast.AST) -> bool:
    """A gap is a `...` that stands for a value or for a whole block.

    In `X[..., 0]` it is NumPy's, and on a line beside other statements it is only a leftover.
    """
    if isinstance(node, ast.Subscript):
        return _has_gap(node.value)
    if isinstance(node, ast.Expr) and _is_dots(node):
        return False
    body = getattr(node, "body", None)
    if _is_dots(node) or (isinstance(body, list) and all(map(_is_dots, body))):
        return True
    return any(map(_has_gap, ast.iter_child_nodes(node)))
