"""Every one-slip change to a worked solution is refused, unless it is a harmless rewrite."""

import ast
import copy
import itertools
import math
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises
from svm_course.exercises.kit import trial
from svm_course.exercises.kit.coding import Coding

HARMLESS = tomllib.loads(Path(__file__).with_name("harmless.toml").read_text(encoding="utf-8"))

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
}
PAIRS = "min max, argmin argmax, minimum maximum, Minimize Maximize, all any, sum mean, ones zeros"
NAMES = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
DROPPABLE = {"abs", "sqrt", "sign", "exp", "min", "max", "minimum", "maximum", "unique"}


def changed(node, **fields):
    return type(node)(**{**dict(ast.iter_fields(node)), **fields})


def replacements(node):
    """What a slip of the hand or the mind could put in the place of one node."""
    yield from (other() for other in OPERATORS.get(type(node), ()))
    match node:
        case ast.BinOp(left=left, right=right, op=op):
            yield from (left, right)
            if isinstance(op, ast.Mult | ast.Div) and isinstance(right, ast.BinOp):
                yield changed(right, left=changed(node, right=right.left))  # lost parentheses
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=value) if type(value) is int:
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id=name) if name in NAMES:
            yield changed(node, id=NAMES[name])
        case ast.Attribute(attr=name) if name in NAMES:
            yield changed(node, attr=NAMES[name])
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in DROPPABLE:
            yield from node.args
        case ast.If():
            yield changed(node, test=ast.Constant(True))
    if isinstance(node, ast.If | ast.AugAssign | ast.Assign | ast.Expr):
        yield ast.Pass()
    for field in ("elts", "values", "keywords"):
        if isinstance(node, ast.List | ast.BoolOp | ast.Call):
            parts = getattr(node, field, [])
            for i in range(len(parts)):
                yield changed(node, **{field: parts[:i] + parts[i + 1 :]})


def variants(node):
    """Each tree that differs from `node` by one replacement."""
    yield from replacements(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            yield from (changed(node, **{field: new}) for new in variants(value))
        elif isinstance(value, list):
            for i, part in enumerate(value):
                for new in variants(part):
                    yield changed(node, **{field: [*value[:i], new, *value[i + 1 :]]})


def slips(listing):
    """The source of each changed solution, by the line that it changes or drops."""
    tree = ast.parse(listing)
    lines, found = ast.unparse(tree).splitlines(), {}
    for variant in variants(tree):
        source = ast.unparse(ast.fix_missing_locations(copy.deepcopy(variant)))
        old, new = next(p for p in zip(lines, source.splitlines(), strict=False) if p[0] != p[1])
        found[f"drop {old.strip()}" if new.strip() == "pass" else new.strip()] = source
    return found


CODE = [name for name in dir(exercises) if isinstance(getattr(exercises, name), Coding)]


@pytest.mark.parametrize("name", CODE)
def test_only_the_harmless_slips_pass(name, monkeypatch):
    exercise, passed = getattr(exercises, name), set()
    harmless = {slip for group in HARMLESS.get(name, {}).values() for slip in group}
    assert exercise.check(exercise.answer)
    monkeypatch.setattr(exercise, "mistakes", {})  # Naming the mistake would only take time.
    # Many slips loop for ever. A clock that ticks once a line stops them alike on any machine.
    monkeypatch.setattr(trial, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    monkeypatch.setattr(trial, "TIME_LIMIT", 30_000)
    for slip, source in slips(exercise.listing).items():
        lesson = {"np": np, "math": math, "svm": svm}
        exec(source, lesson)
        if exercise.check(lesson[name]):
            passed.add(slip)
    assert passed == harmless
