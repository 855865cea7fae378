"""Problems for lesson 12."""

from fractions import Fraction

import numpy as np

from svm_course.practice.authoring import family, require
from svm_course.practice.notation import fractions, is_tidy, listed, table, tex
from svm_course.practice.question import Question
from svm_course.practice.samples import require_clear_cases, two_clouds
from svm_course.solvers.fast import fit


@family(
    12,
    "Balanced prices",
    ill=(10, 20, 30, 40, 50, 60, 80, 100),
    ratio=fractions("1.5 2 2.5 3 4 5 6 8 9 10"),
    C=fractions("0.5 1 2 3 4 5 6 10"),
)
def prices_of_classes(ill: int, ratio: Fraction, C: Fraction) -> Question:
    healthy = int(ill * ratio)
    n = healthy + ill
    light, heavy = Fraction(n, 2 * healthy), Fraction(n, 2 * ill)
    low, high = C * light, C * heavy
    require(is_tidy(low, high))
    return Question(
        f"A training set has {healthy} healthy and {ill} ill patients. With $C = {tex(C)}$ and "
        r"balanced weights, what is the largest possible $\alpha_i$ for a healthy patient, and for "
        "an ill one?",
        answer={"healthy": low, "ill": high},
        mistakes={
            "The rare class gets the *higher* price. Give the healthy patients' price first.": {
                "healthy": high,
                "ill": low,
            },
            "These are the weights. A point's price is its weight times $C$.": {
                "healthy": light,
                "ill": heavy,
            },
            "The ratio is right, but the weight is $n / (G n_g)$, and you left out $G = 2$.": {
                "healthy": 2 * low,
                "ill": 2 * high,
            },
            "The ratio is right, but the common class's weight is below 1, not equal to it.": {
                "healthy": C,
                "ill": C * ratio,
            },
        },
        hints=[
            f"The weight of class $g$ is $n / (G n_g)$, and here $n = {n}$ and $G = 2$.",
            r"The box becomes $0 \le \alpha_i \le C c_i$.",
        ],
        solution=f"The weights are ${n}/{2 * healthy} = {tex(light)}$ and ${n}/{2 * ill} = "
        f"{tex(heavy)}$. With $C = {tex(C)}$ the ceilings are {listed([low, high])}. Each class "
        rf"can then hold the same total: ${healthy} \times {tex(low)} = {ill} \times {tex(high)} = "
        f"{tex(ill * high)}$.",
    )


@family(
    12,
    "Read a confusion matrix",
    ill=(10, 20, 25, 40, 50),
    n=(200, 250, 400, 500),
    missed=range(1, 20),
    alarms=range(2, 40),
)
def confusion_matrix(ill: int, n: int, missed: int, alarms: int) -> Question:
    healthy, found = n - ill, ill - missed
    error, recall = Fraction(missed + alarms, n), Fraction(found, ill)
    cleared = Fraction(healthy - alarms, healthy)
    balanced = (recall + cleared) / 2
    require(found > missed and missed != alarms and is_tidy(cleared))
    rows = {"called ill": [found, alarms], "called healthy": [missed, healthy - alarms]}
    return Question(
        f"A test on {n} patients gives these counts."
        + table({"": ["truly ill", "truly healthy"], **rows})
        + "Give the error rate, the recall of the ill class, and the balanced accuracy, which is "
        "the mean of the two classes' recalls. Give each as a number between 0 and 1.",
        answer={"error rate": error, "recall": recall, "balanced accuracy": balanced},
        mistakes={
            "That is the accuracy. The error rate counts the two kinds of mistake.": {
                "error rate": 1 - error
            },
            "That is the precision. Recall divides by the number who are truly ill.": {
                "recall": Fraction(found, found + alarms)
            },
            "That is the plain accuracy, which the common class dominates.": {
                "balanced accuracy": 1 - error
            },
        },
        hints=[
            "A class's recall is the share of its true members that are called by its name.",
            f"The columns total {ill} and {healthy}.",
        ],
        solution=f"The error rate is $({missed} + {alarms})/{n} = {tex(error)}$. The recalls are "
        f"${found}/{ill} = {tex(recall)}$ for the ill and ${healthy - alarms}/{healthy} = "
        f"{tex(cleared)}$ for the healthy, and their mean is ${tex(balanced)}$. Calling everyone "
        f"healthy would have an error rate of ${tex(Fraction(ill, n))}$, and a balanced accuracy "
        "of only $0.5$.",
    )


@family(12, "Scale without a leak", C=(0.5, 1.0, 2.0))
def scale_and_predict(rng: np.random.Generator, C: float) -> Question:
    X, y = two_clouds(rng, 32, 2.0)
    X = np.round(X * [0.1, 100] + [1, 900], 3)
    X, y, new = X[:30], y[:30], X[30:]

    def scores(reference: np.ndarray, for_new: np.ndarray) -> dict[str, float]:
        sol = fit((X - reference.mean(axis=0)) / reference.std(axis=0), y, C=C)
        require_clear_cases(sol, C)
        f = sol.decision_function((new - for_new.mean(axis=0)) / for_new.std(axis=0))
        return {"first score": f[0], "second score": f[1]}

    everything, right = np.vstack([X, new]), scores(X, X)
    require(min(map(abs, right.values())) > 0.3 and new.std(axis=0).all())
    leaky = scores(everything, everything)
    require(any(abs(leaky[part] / right[part] - 1) > 0.03 for part in right))  # A leak must show.
    return Question(
        "Your data has 30 training points `X` with labels `y`, and two test points `new`. In code, "
        "standardize the features without a leak (as `np.std` does, divide the variance by $n$), "
        f"and fit a linear SVM with $C = {tex(C)}$. Give the scores of the two test points.",
        data={"X": X, "y": y, "new": new},
        answer=right,
        mistakes={
            "The test points leaked into the scaling. Use the training rows alone.": leaky,
            "Scale the test points by the training set's mean and deviation, and not their own.": (
                scores(X, new)
            ),
        },
        hints=[
            "Take the mean and the standard deviation of each column of `X`.",
            "Use those same numbers on `new`.",
        ],
        solution=f"The training columns have the means ${tex(X.mean(axis=0))}$ and the deviations "
        f"${tex(X.std(axis=0))}$. With these, the test points become "
        f"{listed((new - X.mean(axis=0)) / X.std(axis=0))}. The machine fitted to the scaled "
        f"training rows gives them the scores {listed(right.values())}.",
    )
