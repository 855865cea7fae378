"""The fast solver and its studies beside SVC at its default tolerance. Ours stay exact."""

import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

import svm_course as svm
from benchmarks.problems import cases, documents, simulated, tables
from benchmarks.timing import race
from svm_course import datasets

PRICES = np.logspace(-2, 2, 50)
GRID = {"C": [0.1, 1, 10, 100], "gamma": [0.001, 0.01, 0.1, 1]}


def fit(seed):
    races = ((c.name, c.fit, partial(c.svc().fit, c.X, c.y)) for c in cases(20_000, seed))
    race("One fit from cold", races, goal=2)


def corners(seed):
    """Wide, long or sparse data, and settings at which many support vectors are free."""

    def rbf(X, y, C, gamma):
        return partial(svm.fit, X, y, C, svm.RBF(gamma)), partial(SVC(C=C, gamma=gamma).fit, X, y)

    def linear(X, y, peer):
        return partial(svm.fit, X, y), partial(peer.fit, X, y)

    def moons(n):
        return datasets.moons(n, noise=0.25, seed=seed)

    def separated(n, p):
        """Two round clouds, on which LinearSVC needs few passes."""
        y = np.arange(n) % 2
        return np.random.default_rng(seed).normal(size=(n, p)) + y[:, None] * 10 / p**0.5, y

    hinge, digits = LinearSVC(loss="hinge"), datasets.digits()
    pixels = digits.X / digits.X.max(), digits.y
    races = {
        "linear, 3,000 × 3,000": linear(*simulated(3000, seed, 3000), hinge),
        "linear, 3,000 × 3,000, easier": linear(*separated(3000, 3000), hinge),
        "linear, 30,000 × 100": linear(*simulated(30_000, seed, 100), hinge),
        "sparse text, 2,000 × 24,000": linear(*documents(2000, seed), SVC(kernel="linear")),
        "moons, 4,000 points, gamma = 200": rbf(*moons(4000), 1, 200),
        "8,000 × 30, RBF, C = 100": rbf(*simulated(8000, seed, 30), 100, 1 / 30),
        "one_vs_one on digits": (
            partial(svm.one_vs_one, *pixels, 1, svm.RBF(0.25)),
            partial(SVC(gamma=0.25).fit, *pixels),
        ),
        "moons, 5,000 points, gamma = 100": rbf(*moons(5000), 1, 100),
        "moons, 5,000 points, C = 1,000": rbf(*moons(5000), 1000, 1),
        "10,000 × 20, RBF, C = 100": rbf(*simulated(10_000, seed), 100, 0.05),
        "12,000 × 100, RBF, C = 10": rbf(*simulated(12_000, seed, 100), 10, 0.01),
        "20,000 × 30, RBF, C = 100": rbf(*simulated(20_000, seed, 30), 100, 1 / 30),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # LinearSVC stops at its cap.
        race("One fit off the ordinary", ((name, *pair) for name, pair in races.items()), goal=2)


def interfaces(seed):
    """The scikit-learn classifier, and a Gram matrix as the input."""

    def races():
        for name, X, y in tables(2000, seed):
            K = svm.RBF(1 / X.shape[1])(X)
            yield f"{name} ExactSVC", *(partial(m().fit, X, y) for m in (svm.ExactSVC, SVC))
            ours = partial(svm.fit, K, y, kernel=svm.Precomputed())
            yield f"{name} precomputed", ours, partial(SVC(kernel="precomputed").fit, K, y)

    race("Other ways to fit", races())


def predict(seed):
    def one(case):
        Z = np.random.default_rng(seed).choice(case.X, 10_000)
        models = case.fit(), case.svc().fit(case.X, case.y)
        return case.name, *(partial(model.decision_function, Z) for model in models)

    race("Decision values for 10,000 points", map(one, cases(20_000, seed)), goal=5)


def sweep(seed):
    def ours(case):
        solution = None
        for C in PRICES:
            solution = case.fit(C, start=solution)

    def peer(case):
        for C in PRICES:
            case.svc(C).fit(case.X, case.y)

    races = ((c.name, partial(ours, c), partial(peer, c)) for c in cases(2000, seed))
    race("50 values of C from 0.01 to 100, warm", races, goal=5)


def grid(seed):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)

    def ours(X, y):
        return svm.grid_search(X, y, GRID["C"], GRID["gamma"], folds).model

    peer = GridSearchCV(SVC(), GRID, cv=folds).fit
    races = ((name, partial(ours, *xy), partial(peer, *xy)) for name, *xy in tables(2000, seed))
    race("A 4 by 4 grid in 5 folds and the refit, beside GridSearchCV", races, goal=5)


def leave_one_out(seed):
    def one(case):
        peer = partial(cross_val_predict, case.svc(), case.X, case.y, cv=LeaveOneOut())
        return case.name, lambda: svm.leave_one_out(case.fit()), peer

    race("A fit and leave-one-out, beside cross_val_predict", map(one, cases(600, seed)), goal=100)


def multiclass(_):
    X, y = datasets.digits()
    X, kernel = X / X.max(), svm.RBF(0.25)
    schemes = {
        "one_vs_one beside SVC": (svm.one_vs_one, SVC(gamma=0.25)),
        "one_vs_one beside OneVsOneClassifier": (
            svm.one_vs_one,
            OneVsOneClassifier(SVC(gamma=0.25)),
        ),
        "one_vs_all beside OneVsRestClassifier": (
            svm.one_vs_all,
            OneVsRestClassifier(SVC(gamma=0.25)),
        ),
    }
    fits = [
        (name, partial(f, X, y, 1, kernel), partial(p.fit, X, y))
        for name, (f, p) in schemes.items()
    ]
    race("Ten digits, fitting", fits, goal=2)
    predictions = ((name, *(partial(f().predict, X) for f in pair)) for name, *pair in fits)
    race("Ten digits, predicting", predictions, goal=5)
