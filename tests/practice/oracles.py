"""A second solution to each family, from the words of its statement and by another method."""

import itertools
import math
import re

import numpy as np
from scipy.optimize import brentq, linprog, minimize, minimize_scalar
from sklearn import metrics
from sklearn.linear_model import Perceptron
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.utils.class_weight import compute_class_weight

HARD = 1e6


def evaluate(latex, **symbols):
    text = re.sub(r"\\tfrac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", latex).replace("^", "**")
    return eval(re.sub(r"(\d)x", r"\1*x", text), {}, symbols)


def formulas(p):
    return re.findall(r"\$+(.+?)\$", p.statement)


def constants(p):
    """The number or vector that ends each formula of the statement, where one does."""
    ends = [re.split(r"=|\\le|\\ge", formula)[-1] for formula in formulas(p)]
    return [
        np.array(evaluate(end), float)
        for end in ends
        if re.fullmatch(r"([-+\d.,(){} ]|\\tfrac)+", end)
    ]


def after(p, pattern):
    return float(re.search(pattern + r"(-?\d+(?:\.\d+)?)", p.statement)[1])


def in_words(p):
    """The numbers that stand outside the formulas."""
    return [float(x) for x in re.findall(r"\d+(?:\.\d+)?", re.sub(r"\$.*?\$", "", p.statement))]


def score(p):
    formula = next(f for f in formulas(p) if f.startswith("f(x) ="))[6:]
    b = evaluate(formula, x_1=0, x_2=0)
    return np.array([evaluate(formula, x_1=1, x_2=0), evaluate(formula, x_1=0, x_2=1)]) - b, b


def labeled(p):
    pairs = re.findall(r"\$(\([^$]*\))\$ with label \$(.1)\$", p.statement)
    return np.array([eval(x) for x, _ in pairs], float), np.array([int(y) for _, y in pairs])


def svc(X, y, C=HARD, kernel="linear", **options):
    return SVC(C=float(C), kernel=kernel, tol=1e-9, **options).fit(np.reshape(X, (len(y), -1)), y)


def line(model):
    return *model.coef_[0], model.intercept_[0]


def margin(model):
    return 1 / np.linalg.norm(model.coef_)


def alphas(model):
    alpha = np.zeros(model.shape_fit_[0])
    alpha[model.support_] = abs(model.dual_coef_[0])
    return alpha


def lowest(f, bounds=(-300, 300)):
    return minimize_scalar(f, bounds=bounds, options={"xatol": 1e-10})


def nearest_point(p):
    (w, b), x = score(p), constants(p)[0]
    step = np.linalg.lstsq([w], [-b - w @ x])[0]
    return np.sign(w @ x + b) * np.linalg.norm(step), *x + step


def perceptron_pass(p):
    return line(Perceptron(shuffle=False).partial_fit(*labeled(p), classes=[-1, 1]))


def two_margins(p):
    (w, b), (X, y), (scale,) = score(p), labeled(p), in_words(p)
    assert all(y * (X @ w + b) > 0)

    def distance(w, b):
        return min(np.linalg.norm(np.linalg.lstsq([w], [-b - w @ x])[0]) for x in X)

    return min(y * (X @ w + b)), distance(w, b), distance(scale * w, scale * b)


def mistake_bound(p):
    R, w, b, functional = constants(p)
    return (R**2 + 1) * (w @ w + b**2) / functional**2


def widest_on_a_line(p):
    model = svc(constants(p), [-1, -1, 1, 1])
    return *line(model), margin(model)


def shortest_bridge(p):
    return line(svc(constants(p), [-1, -1, 1, 1]))


def widest_on_data(p):
    model = svc(*p.data)
    return *line(model), margin(model)


def dual_function(p):
    c, price = constants(p)[0], after(p, r"D\(")
    a = evaluate(formulas(p)[0], x=1)

    def floor(alpha):
        return lowest(lambda x: a * x**2 + alpha * (c - x)).fun

    best = lowest(lambda alpha: -floor(alpha), (0, 200))
    return floor(price), best.x, -best.fun


def kkt_in_the_plane(p):
    need = float(formulas(p)[1].split()[0])
    G = np.array([[-1, -1], [1, 0], [0, 1]])
    h = np.array([-need, after(p, "qquad x_1 - "), after(p, "qquad x_2 - ")])
    for active in map(list, itertools.combinations(range(3), 2)):
        x, alpha = np.linalg.solve(G[active], h[active]), np.zeros(3)
        alpha[active] = np.linalg.solve(G[active].T, -x)
        if all(G @ x <= h + 1e-9) and all(alpha >= 0):
            return *x, *alpha


def dual_on_a_line(p):
    model = svc(constants(p), [-1, 1, 1])
    return *alphas(model), *line(model)


def margin_from_multipliers(p):
    # Two positive points at x = rho and a negative one at -rho push as hard as the statement says.
    def fit(rho):
        return svc([[rho, rho], [rho, -rho], [-rho, 0]], [1, 1, -1])

    rho = brentq(lambda rho: alphas(fit(rho))[2] - sum(in_words(p)), 0.01, 2)
    return rho, 0.5 / margin(fit(rho)) ** 2, alphas(fit(rho * constants(p)[0])).sum()


def recover_the_machine(p):
    given = constants(p)
    model = svc(given[:4], given[4:8])
    assert np.allclose(alphas(model)[[0, 1, 3]], given[8:], atol=1e-4)
    return alphas(model)[2], *line(model)


def three_slacks(p):
    (w, b), (X, y) = score(p), labeled(p)
    return linprog(np.ones(3), A_ub=-np.eye(3), b_ub=y * (X @ w + b) - 1).x


def two_points_in_a_box(p):
    *x, C = constants(p)
    w, b = line(svc(x, [-1, 1], C))
    slack = 2 * metrics.hinge_loss([-1, 1], w * np.array(x) + b)
    return w, slack, alphas(svc(x, [-1, 1]))[0]


def interval_of_b(p):
    C, *given = constants(p)
    x, y, alpha = np.reshape(given, (3, 4))
    model = svc(x, y, C)
    assert np.allclose(alphas(model), alpha, atol=1e-6)
    w, bs = line(model)[0], np.arange(-20_000, 20_000) / 1000
    loss = np.maximum(0, 1 - y * (w * x + bs[:, None])).sum(axis=1)
    return w, *bs[loss < loss.min() + 1e-6][[0, -1]]


def soft_margin_on_data(p):
    X, y = p.data
    model = svc(X, y, constants(p)[0])
    slack = len(y) * metrics.hinge_loss(y, model.decision_function(X))
    return margin(model), slack, sum(alphas(model) > 0.001)


def price_of_a_penalty(p):
    n, weight = constants(p)[0], float(formulas(p)[1].split("\\")[0])
    # On n points at ±s, with s small, the SVM has w = n s C, and the paper's rule has this w.
    s = weight**0.5 / 10
    w = lowest(lambda w: max(0, 1 - w * s) + weight * w**2).x
    return w / (n * s)


def best_scores(p):
    losses = {
        "squared hinge": lambda m: max(0, 1 - m) ** 2,
        "exponential": lambda m: math.exp(-m),
        "logistic": lambda m: math.log1p(math.exp(-m)),
    }
    q, asked = constants(p)[1], map(losses.get, re.findall("|".join(losses), p.statement))
    return [lowest(lambda f, L=L: q * L(f) + (1 - q) * L(-f), (-9, 9)).x for L in asked]


def hinge_gradient(p):
    (X, y), at, weight = labeled(p), np.hstack(constants(p)[-2:]), after(p, r"\)\) \+ ")

    def J(u):
        return 3 * metrics.hinge_loss(y, X @ u[:2] + u[2]) + weight * u[:2] @ u[:2]

    return J(at), *((J(at + h) - J(at - h)) / 0.02 for h in 0.01 * np.eye(3))


def circle_of_a_plane(p):
    w, b = constants(p)

    def f(x):
        return w @ [*x, x @ x] + b

    center = minimize(f, [0.0, 0.0]).x
    return *center, brentq(lambda r: f(center + [r, 0]), 0, 99)


def polynomial_trick(p):
    c, d = after(p, r"cdot z \+ "), int(after(p, r"\)\^"))

    def features(x):
        return np.prod(list(itertools.product([*x, c**0.5], repeat=d)), axis=1)

    x, z = constants(p)
    count = PolynomialFeatures(d).fit([x]).n_output_features_
    return features(x) @ features(z), sum((features(x) - features(z)) ** 2), count


def parabola_machine(p):
    x, y = np.reshape(constants(p)[:6], (2, 3))
    model = svc(x, y, kernel="poly", degree=2, gamma=1, coef0=after(p, r"z\) = \("))
    return alphas(model)[0], model.intercept_[0], model.decision_function([[after(p, r"f\(")]])[0]


def rbf_on_data(p):
    C, z = constants(p)
    model = svc(*p.data, C, "rbf", gamma=after(p, r"exp\(-"))
    return *model.decision_function([z, [999, 999]]), sum(alphas(model) > 0.001)


def witness(p):
    d, c = after(p, "pmatrix} "), after(p, "c = ")
    v = np.array(eval(re.search(r"v = (\(.*?\))", p.statement)[1]))

    def form(c):
        return v @ np.array([[d, c, 0], [c, d, c], [0, c, d]]) @ v

    return form(c), brentq(form, 0, 99)


def rank_of_a_gram_matrix(p):
    n, d = int(in_words(p)[0]), int(after(p, r"z\)\^"))
    X = np.random.default_rng(0).uniform(-1, 1, (min(n, 520), int(constants(p)[0])))
    flat = X[:, : 1 if "axis" in p.statement else int(after(p, "their first "))]
    grams = (1 + X @ X.T) ** d, (X @ X.T) ** d, (1 + flat @ flat.T) ** d
    return [np.linalg.matrix_rank(K, hermitian=True) for K in grams]


def norm_of_a_function(p):
    def k(x, _):
        return np.array([1, 2**0.5 * x, x**2])

    g, other = (
        eval(
            re.sub(r"(\d)k", r"\1*k", formula.removeprefix("g =")).replace(r"\cdot", "0"), {"k": k}
        )
        for formula in (formulas(p)[1], formulas(p)[-1])
    )
    return g @ g, g @ other


def election(p):
    gains = np.zeros((4, 4))
    gains[np.triu_indices(4, 1)] = constants(p)
    gains = gains.T - gains
    _, total, winner = max(zip((gains > 0).sum(axis=1), gains.sum(axis=1), "ABCD", strict=True))
    return winner, total


def cost_of_many_classes(p):
    sizes = [in_words(p)[0]] * int(in_words(p)[1])
    duels = [a + b for a, b in itertools.combinations(sizes, 2)]
    return len(duels), duels[0], sum(sum(sizes) ** 2 for _ in sizes) / sum(m**2 for m in duels)


def left_out(X, y, C):
    model = svc(X, y, C)
    guesses = cross_val_predict(model, X, y, cv=LeaveOneOut())
    return sum(model.predict(X) != y), sum(guesses != y), sum(alphas(model) > 0.001)


def leave_one_out_on_a_line(p):
    (*x, out), y = constants(p), np.array([-1, -1, 1, 1])
    x = np.array(x)
    _, mistakes, count = left_out(x[:, None], y, HARD)
    w, b = line(svc(x[x != out], y[x != out]))
    return count, mistakes, -b / w


def enough_data(p):
    features, percent = constants(p)[0], in_words(p)[-1]
    return next(n for n in itertools.count() if 100 * (features + 1) <= percent * (n + 1))


def leave_one_out_on_data(p):
    return left_out(*p.data, constants(p)[0])


def shattering_limits(p):
    R, rho, large, *_, small = constants(p)
    through_origin = max(m for m in range(200) if m * rho**2 <= R**2)
    with_intercept = max(m for m in range(200) if (m - 2) * rho**2 < R**2)
    return (
        min(through_origin, large),
        min(with_intercept, large + 1),
        min(with_intercept, small + 1),
    )


def vc_bound(p):
    import svm_course as svm

    features, n, chance = constants(p)
    confidence = svm.vc_confidence(h=int(features) + 1, n=int(n), eta=1 - float(chance))
    return features + 1, confidence, in_words(p)[0] / n + confidence


def prices_of_classes(p):
    y = np.repeat([0, 1], np.array(in_words(p), int))
    return constants(p)[0] * compute_class_weight("balanced", classes=np.arange(2), y=y)


def confusion_matrix(p):
    counts = np.array(constants(p), int)
    assert counts.sum() == in_words(p)[0]
    truth, called = np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)
    measures = metrics.zero_one_loss, metrics.recall_score, metrics.balanced_accuracy_score
    return [measure(truth, called) for measure in measures]


def scale_and_predict(p):
    X, y, new = p.data
    model = make_pipeline(
        StandardScaler(), SVC(C=float(constants(p)[0]), kernel="linear", tol=1e-9)
    )
    return model.fit(X, y).decision_function(new)


def smo_steps(p):
    *X, C, _ = constants(p)
    X, y, alpha = np.array(X), np.array([-1, 1, 1]), np.zeros(3)
    for direction in np.array([[1, 1, 0], [1, 0, 1]]):
        tries = alpha + np.arange(120_001)[:, None] / 60_000 * direction
        tries = tries[tries.max(axis=1) <= C + 1e-9]
        alpha = tries[np.argmax(tries.sum(axis=1) - 0.5 * ((tries * y @ X) ** 2).sum(axis=1))]
    return alpha


def stopping_rule(p):
    # The ends are the tightest demands that the three KKT cases make on b.
    C, *given = constants(p)
    x, y, alpha = np.reshape(given, (3, 4))
    w, bs = (alpha * y) @ x, np.arange(-60, 61) / 2
    margins = y * (w * x + bs[:, None])
    short, over = (alpha < C) & (margins < 1), (alpha > 0) & (margins > 1)
    too_low, too_high = (np.where(y == s, short, over).any(axis=1) for s in (1, -1))
    return w, bs[~too_low].min(), bs[~too_high].max()


def reading_nu(p):
    (n, positives), nu = map(int, in_words(p)), constants(p)[0]
    y = np.repeat([1, -1], [positives, n - positives])
    largest = -linprog(-np.ones(n), A_eq=[y], b_eq=[0], bounds=(0, 1 / n)).fun
    shares = np.arange(n + 1) / n
    return sum(shares <= nu) - 1, np.argmax(shares >= nu), largest


def flattest_tube(p):
    first, second, epsilon, C = constants(p)
    model = SVR(kernel="linear", C=float(C), epsilon=float(epsilon), tol=1e-9)
    model.fit([first[:1], second[:1]], [first[1], second[1]])
    return *line(model), model.dual_coef_[0, 1]


def pegasos_step(p):
    # The step goes against a numerical gradient of the one point's objective.
    penalty, t, w, x, y = constants(p)

    def cost(v):
        return penalty / 2 * v @ v + max(0, 1 - y * v @ x)

    slope = np.array([cost(w + step) - cost(w - step) for step in 1e-5 * np.eye(2)]) / 2e-5
    return y * w @ x, *(w - slope / (penalty * t))


def coordinate_step(p):
    C, w, x, y, alpha = constants(p)
    tries = np.linspace(0, C, 240_001)
    ws = w + np.outer(tries - alpha, y * x)
    best = np.argmax(tries - (ws**2).sum(axis=1) / 2)
    return tries[best], *ws[best]


def complexity_of_three(p):
    *x, B = constants(p)
    coins = np.array(list(itertools.product([-1, 1], repeat=3)))
    agreements = coins @ np.outer(x, np.linspace(-B, B, 21)) / 3
    return agreements.max(axis=1).mean(), np.sqrt(np.mean(agreements.max(axis=1) ** 2))


def margin_bound_terms(p):
    n, R, *table, rho = constants(p)
    margins, counts = np.reshape(table, (2, 4))
    return counts @ np.interp(margins, [0, rho], [1, 0]) / n, 2 * np.sqrt(R**2 / rho**2 / n)


def limit_of_descent(p):
    X, y = labeled(p)
    Z = y[:, None] * X
    model = svc(np.vstack([Z, -Z]), np.repeat([1, -1], 3))
    alpha = np.bincount(model.support_ % 3, np.abs(model.dual_coef_[0]))
    first, last = Z.sum(axis=0), model.coef_[0]
    return first[1] / first[0], last[1] / last[0], alpha[0] / alpha.sum()


def margin_in_two_norms(p):
    w, (X, _) = constants(p)[0], labeled(p)
    angles = np.linspace(0, 2 * np.pi, 8001)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    square = circle / np.abs(circle).max(axis=1, keepdims=True)
    return [np.abs(X @ w).min() / (moves @ w).max() for moves in (circle, square)]
