import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import svm_course as svm
from svm_course import datasets, labs, losses, plots


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_boundary_draws_the_bisector_on_the_given_axes_with_labels_as_typed():
    _, ax = plt.subplots()
    sol = svm.fit(pd.DataFrame([[0, 0], [2, 2]], columns=["$p$", "q"]), ["$x$", "_a"], C=10)
    assert plots.boundary(sol, ax=ax) is ax
    xy = ax.lines[0].get_xydata()
    assert xy[np.isfinite(xy[:, 0])].sum(axis=1) == pytest.approx(2)
    texts = [*ax.get_legend().get_texts()[-2:], ax.xaxis.label]
    assert [(t.get_text(), t.get_parse_math()) for t in texts] == [
        (text, False) for text in ("$x$", "_a", "$p$")
    ]


@pytest.mark.parametrize("features", [1, 4])
def test_other_dimensions_show_each_points_score(features):
    X, y = datasets.iris(classes=["versicolor", "virginica"])
    sol = svm.fit(X[:, :features], y)
    ax = plots.boundary(sol)
    scores = np.concatenate([points.get_offsets()[:, 1] for points in ax.collections[1:]])
    assert scores.tolist() == pytest.approx(sol.decision_function(sol.X))
    assert "score" in ax.figure._repr_mimebundle_()[1]["image/png"]["alt"]


def test_everyday_figures_show_themselves_with_alt_text():
    scenes = [
        plots.scatter(datasets.patients(), alt="a"),
        plots.curves([1, 10], {"up": [1, 2], "down": [2, 1]}, xlog=True, alt="b"),
        plots.bars({"one": 1, "two": -2}, alt="c"),
        plots.histogram([1, 1, 2], bins=2, alt="d"),
        plots.matrix(np.eye(2), numbers=".0f", key="value", alt="e"),
    ]
    assert np.nanmax(scenes[3].panels[0].marks[0].xy[:, 1]) == 2
    for scene, alt in ((plots.row(*scenes[:3]), "a b c"), (plots.row(*scenes[3:]), "d e")):
        data, metadata = scene._repr_mimebundle_()
        assert data["image/png"].startswith("iVBOR") and metadata["image/png"]["alt"] == alt


def test_a_loss_looks_the_same_in_a_figure_and_in_its_lab():
    m = np.linspace(-1, 1, 5)
    values = {name: loss(m) for name, loss in losses.CONVEX.items()}
    figure = plots.curves(m, values, looks=plots.LOSS_LOOKS, alt="a")
    drawn, live = (
        {mark.label: (mark.color, mark.dash) for mark in panel.marks if mark.label in values}
        for panel in (figure.panels[0], labs.one_outlier().scene.panels[0])
    )
    assert drawn == live and len(set(drawn.values())) == 4


def test_a_row_of_three_shrinks_the_markers_and_spares_the_originals():
    scene = plots.scatter([[0, 0], [1, 1]], alt="a")
    (size,) = set(scene.panels[0].marks[0].size)
    assert all((panel.marks[0].size < size).all() for panel in plots.row(*[scene] * 3).panels)
    assert (scene.panels[0].marks[0].size == size).all()


def test_a_confusion_matrix_has_true_classes_in_rows_and_leaves_zeros_blank():
    scene = plots.confusion([[5, 2], [0, 7]], ["a", "b"])
    numbers = scene.panels[0].marks[-1]
    assert dict(zip(numbers.text, numbers.xy.tolist(), strict=True)) == {
        "5": [0, 0],
        "2": [1, 0],
        "7": [1, 1],
    }
    assert "2 mistakes among 14" in scene.alt


def test_an_roc_curve_states_the_share_of_pairs_in_order():
    scene = plots.roc([False, True, False, True], {"f": [0, 1, 2, 3]}, alt="a")
    assert scene.legend()[-1].label == "f, area 0.750"


def test_a_search_is_drawn_by_its_own_measure_and_kernels():
    kernels = [svm.Linear(), svm.Polynomial(2)]
    grid = svm.grid_search(
        *datasets.moons(40), [0.1, 1], kernel=kernels, scoring="balanced_accuracy"
    )
    (panel,) = plots.search(grid).panels
    assert panel.title == "Cross-validated balanced accuracy (%)" and panel.x.label == "kernel"
    assert [*panel.x.named_ticks.values()] == [str(kernel) for kernel in kernels]
    assert panel.marks[0].values == pytest.approx(100 * grid.scores)


def test_a_search_and_an_roc_curve_take_alt_text_and_the_options_of_a_panel():
    grid = svm.grid_search(*datasets.moons(40), [0.1, 1], [1])
    scene = plots.search(grid, alt="Mine.", equal=True)
    assert scene.alt == "Mine." and scene.panels[0].aspect
    assert not plots.roc([False, True], {"f": [0, 1]}, alt="a", equal=False).panels[0].aspect
