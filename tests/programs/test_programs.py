"""The programs are right by themselves, and no line of them can break unseen."""

import ast
import copy
import inspect
import math

import numpy as np
import pytest
from pytest import approx

import svm_course as svm
from svm_course import datasets
from svm_course.models import svm as wrappers
from svm_course.programs import budget, relatives
from svm_course.programs import svm as programs
from svm_course.programs.solving import Unsolved

X, Y = datasets.overlap(24, seed=3)
X = X + 1  # Away from the origin, b matters.
APART = X + 2 * Y[:, None]
KERNELS = svm.Linear(), svm.RBF(0.5)  # One Gram matrix has a low rank, and one a full rank.


def same(found, *expected):
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == approx(theirs, abs=2e-3)


def hard_margin_is_right(p):
    sol = svm.fit(APART, Y, math.inf)
    same(p["hard_margin_program"](APART, Y), sol.w, sol.b, sol.alpha)


def soft_margin_is_right(p):
    sol = svm.fit(X, Y, 3.0)
    same(p["soft_margin_program"](X, Y, 3.0), sol.w, sol.b, sol.alpha)


def dual_is_right(p):
    for kernel in KERNELS:
        for points, C in (X, 3.0), (APART, math.inf):
            sol = svm.fit(points, Y, C, kernel)
            same(p["dual_program"](kernel(points), Y, C), sol.alpha, sol.b)


def budget_is_right(p):
    t = svm.budget_range(X, Y)[0] + 0.3
    sol = svm.fit(X, Y, svm.prices_of_budget(X, Y, t)[0])
    same(p["budget_program"](X, Y, t), sol.w, sol.b, sol.alpha, sol.C)


def nu_is_right(p):
    sol = svm.fit_nu_svm(X, Y, 0.7, KERNELS[1])
    alpha, b, level = p["nu_program"](KERNELS[1](X), Y, 0.7)
    same((alpha / level, b / level, 1 / (len(Y) * level)), sol.alpha, sol.b, sol.C)


def svr_is_right(p):
    sol = svm.fit_svr(X, X[:, 0] ** 2, 0.5, 0.2, KERNELS[1])
    same(p["svr_program"](KERNELS[1](X), X[:, 0] ** 2, 0.5, 0.2), sol.beta, sol.b)


def one_class_is_right(p):
    sol = svm.fit_one_class(X, 0.4, KERNELS[1])
    same(p["one_class_program"](KERNELS[1](X), 0.4), sol.beta, sol.b)


def ball_is_right(p):
    same([p["ball_program"](X @ X.T)], svm.fit_ball(X).weights)


CHECKS = {
    programs.hard_margin_program: hard_margin_is_right,
    programs.soft_margin_program: soft_margin_is_right,
    programs.dual_program: dual_is_right,
    programs.quadratic_form: dual_is_right,
    budget.budget_program: budget_is_right,
    relatives.nu_program: nu_is_right,
    relatives.svr_program: svr_is_right,
    relatives.one_class_program: one_class_is_right,
    relatives.ball_program: ball_is_right,
}
SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.USub: ast.UAdd,
    ast.GtE: ast.LtE, ast.LtE: ast.GtE, ast.Eq: ast.GtE, ast.Is: ast.IsNot,
}  # fmt: skip


def slips(node):
    """Each wrong form of one node: another operator, number or sense, or a part left out."""
    if isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in SWAPS:
        yield type(node)(**vars(node) | {"op": SWAPS[type(node.op)]()})
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, ast.Compare):
        bound = node.comparators[0]
        if isinstance(node.ops[0], ast.Eq):  # One side of an equality may be all that binds.
            bound = ast.BinOp(bound, ast.Add(), ast.Constant(0.1))
        yield ast.Compare(node.left, [SWAPS[type(node.ops[0])]()], [bound])
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield ast.Constant(node.value + 1)
    if isinstance(node, ast.List):
        for gone in node.elts:
            yield ast.List([part for part in node.elts if part is not gone], node.ctx)
    if isinstance(node, ast.Attribute) and node.attr.endswith("imize"):
        yield ast.Attribute(node.value, "Minimize" if "ax" in node.attr else "Maximize", node.ctx)


def broken_forms(function):
    tree = ast.parse(inspect.getsource(function))
    for position, original in enumerate(ast.walk(tree)):
        for count, _ in enumerate(slips(original)):
            broken = copy.deepcopy(tree)
            node = list(ast.walk(broken))[position]
            slip = copy.deepcopy(list(slips(node))[count])
            node.__class__, node.__dict__ = type(slip), vars(slip)
            yield ast.unparse(broken)


@pytest.mark.parametrize("function", CHECKS, ids=lambda function: function.__name__)
def test_a_program_is_right_and_every_slip_in_it_is_caught(function):
    def passes(source):
        names = dict(function.__globals__)
        exec(inspect.getsource(programs.dual_program), names := vars(programs) | names)
        exec(source, names)
        try:
            CHECKS[function](names)
        except Exception:
            return False
        return True

    assert passes(inspect.getsource(function))
    broken = list(broken_forms(function))
    assert len(broken) >= 3
    assert [source for source in broken if passes(source)] == []


def test_every_program_has_such_a_check():
    names = {n for m in (programs, budget, relatives) for n in vars(m) if n.endswith("_program")}
    assert names <= {function.__name__ for function in CHECKS}


def test_an_infeasible_or_unbounded_program_is_unsolved():
    with pytest.raises(Unsolved):
        programs.hard_margin_program(X, Y)
    with pytest.raises(Unsolved):
        programs.dual_program(X @ X.T, Y, math.inf)


def test_a_large_dual_is_refused_with_the_limit():
    with pytest.raises(ValueError, match="limit is 4,000 points. Use fit"):
        svm.dual(np.zeros((4001, 1)), np.arange(4001) % 2)


ORDINARY = {
    "moons": datasets.moons(150),
    "shifted": (10 * datasets.overlap(80).X + 30, datasets.overlap(80).y),
    "cancer": tuple(part[::3] for part in datasets.breast_cancer().standardized()),
}


@pytest.mark.parametrize("data", ORDINARY)
@pytest.mark.parametrize("kernel", [svm.Linear(), svm.Polynomial(2), svm.RBF(0.1)], ids=str)
def test_cvxpys_own_answer_is_good_on_ordinary_problems(data, kernel):
    X, y = ORDINARY[data]
    if data == "shifted" and isinstance(kernel, svm.Polynomial):
        X = X / 10
    results = [
        svm.dual(X, y, 2.0, kernel),
        svm.nu_svm(X, y, 0.7, kernel),
        svm.svr(X[:, 1:], X[:, 0], 0.5, 0.2, kernel),
    ]
    if isinstance(kernel, svm.Linear):
        results += [svm.soft_margin(X, y, 2.0), svm.budget(X, y, 0.7 * len(y))]
        results += [svm.hard_margin(X + 3 * np.ptp(X) * (y == y[0])[:, None], y)]
    results += [svm.one_class(X + 5, 0.3, kernel)]
    for sol in results:
        assert svm.check_kkt(sol.raw, tol=3e-4), sol
        assert not np.array_equal(sol.raw.beta, sol.beta)
        assert "cvxpy" not in repr(sol)
    ball = svm.enclosing_ball(X, kernel)
    assert ball.raw.radius == approx(ball.radius, rel=1e-4)
    assert svm.fit(X, y).raw is None


def unsolved(*_):
    raise Unsolved


@pytest.mark.parametrize("program", [unsolved, lambda K, y, C: (C * np.cos(K[0]) ** 2, 0.0)])
def test_the_summary_says_when_the_finishing_step_did_the_work(program, monkeypatch):
    monkeypatch.setattr(wrappers, "dual_program", program)
    sol = svm.dual(X, Y, 3.0)
    assert sol.raw is None and "gave no usable answer" in repr(sol)
    assert sol.alpha == approx(svm.fit(X, Y, 3.0).alpha)
