"""What lesson 9 tells the reader to try really happens."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.path import Path

from svm_course import datasets, exercises, labs
from svm_course.drawing import Fill
from svm_course.models.multiclass import elect
from tests.labs.reading import reading, text


def hatched(lab):
    return [m for m in lab.scene.panels[0].marks if isinstance(m, Fill) and m.hatch]


def test_the_pinwheel_is_hatched_where_prediction_reports_a_tie():
    lab = labs.vote_map()
    lab.preset("Pinwheel")
    assert text(lab, "votes at the probe") == "A 1, B 1, C 1"
    assert text(lab, "winner") == f"{lab.solution.predict([lab.state.probe])[0]}, by score"
    (hatch,) = hatched(lab)
    Z = np.random.default_rng(0).uniform(-1.5, 1.5, (500, 2))
    Z = Z[np.abs(lab.solution.decision_function(Z)).min(axis=1) > 0.1]  # clear of the edges
    inside = Path(hatch.xy[:-1]).contains_points(Z)
    assert inside.sum() > 10 and (inside == lab.solution.ties(Z)).all()
    lab.set(break_ties=True)
    assert not hatched(lab)


def test_a_dragged_point_can_bring_its_class_along():
    lab = labs.vote_map()
    lab.set(together=True)
    before = lab.X
    lab.set(data=lab.state.data.moved(1, before[1] + (-1, 0.5)))
    assert lab.X - before == pytest.approx(np.outer(lab.y == lab.y[1], (-1, 0.5)))
    lab.preset("Pinwheel")
    assert reading(lab, "tied area") > 2


def test_the_probe_moves_without_new_machines():
    lab = labs.vote_map()
    model = lab.solution
    lab.set(probe=(0, 2))
    assert lab.solution is model and text(lab, "winner") == "A, by votes"
    lab.set(C=1)
    assert lab.solution.machines[0].C == 1


def test_an_emptied_class_leaves_the_others_their_colors():
    lab = labs.vote_map()
    lab.set(data=lab.state.data.without(np.flatnonzero(lab.y == "A")))
    fills = {m.color for m in lab.scene.panels[0].marks if isinstance(m, Fill)}
    assert fills == {"class1", "class2"}


@pytest.mark.parametrize("cure", [{"scheme": "One versus one"}, {"kernel": "RBF"}])
def test_the_middle_machine_gives_up_until_the_scheme_or_kernel_changes(cure):
    lab = labs.vote_map()
    lab.preset("Three in a row")
    assert lab.solution.scores(lab.X)[:, 1] == pytest.approx(-1)
    assert set(lab.y[lab.solution.predict(lab.X) != lab.y]) == {"B"}
    lab.set(**cure)
    assert text(lab, "training errors") == "0"


def test_five_classes_tie_far_more_under_one_versus_all():
    lab = labs.vote_map()
    lab.preset("Five classes")
    assert text(lab, "machines") == "10" and reading(lab, "tied area") < 1
    lab.set(scheme="One versus all")
    assert text(lab, "machines") == "5" and reading(lab, "tied area") > 20
    assert lab.solution.votes([[0, 0]]).sum() == 0


def duel_wins(lab):
    return (lab.scene.panels[1].marks[0].values > 0).sum(axis=1)


def test_a_misread_digit_usually_comes_a_close_second():
    lab = labs.digit_duels()
    assert duel_wins(lab)[int(text(lab, "written"))] == 9
    lab.preset("A mistake")
    wins = []
    for number in range(1, lab.controls["number"].max + 1):
        lab.set(number=number)
        assert lab.scene.readouts["elected"][1] is False
        wins.append(duel_wins(lab)[int(text(lab, "written"))])
    assert np.isin(wins, (7, 8)).mean() > 0.8
    lab.preset("A tie")
    assert sorted(duel_wins(lab))[-2:] == [8, 8]


def test_the_digits_can_be_given_as_arrays():
    X, y = datasets.digits()
    assert (
        labs.digit_duels(X.tolist(), y.tolist()).scene.readouts == labs.digit_duels().scene.readouts
    )
    few = labs.digit_duels(np.tile(X[:10], (2, 1)), np.tile(y[:10], 2))
    assert few.controls["number"].max == 10 and not few.presets  # It makes no mistake.
    with pytest.raises(ValueError, match="64 numbers"):
        labs.digit_duels(X[:, :2], y)


@pytest.mark.parametrize("cell", [(3, 8), (8, 3)])
def test_a_clicked_duel_shows_the_weights_in_favor_of_its_row(cell):
    lab = labs.digit_duels()
    lab.click("duels", cell=cell)
    ink, favor, w = (panel.marks[0].values for panel in lab.scene.panels)
    b = lab.solution.machines[lab.solution.contests.index((3, 8))].b
    f = np.sum(ink * w) + (b if cell[0] == 8 else -b)
    assert f + np.sign(f) == pytest.approx(favor[cell])


def test_the_answers_by_hand():
    values = np.array([[-0.2, -0.4, 2.0, 0.3, -3.0, -1.6]])
    outcome = elect(values, list(combinations(range(4), 2)), 4)
    winner, score = exercises.election_by_hand.answer
    assert outcome.tied[0] and "ABCD"[outcome.winner[0]] == winner
    assert outcome.scores[0, :3] == pytest.approx([-1.4, 2.5, score])
    assert exercises.count_votes.answer(values[0], 4).tolist() == outcome.votes[0].tolist()
    duels = [a + b for a, b in combinations([200] * 26, 2)]
    ratio = 26 * 5200**2 / np.square(duels).sum()
    assert exercises.alphabet_cost.answer == pytest.approx((len(duels), duels[0], ratio))


def test_the_edges_of_a_tie_lie_on_the_machines_boundaries():
    lab = labs.vote_map()
    lab.preset("Pinwheel")
    (hatch,) = hatched(lab)
    lengths = [np.linalg.norm(machine.w) for machine in lab.solution.machines]
    distances = np.abs(lab.solution.decision_function(hatch.xy[:-1])) / lengths
    assert np.median(distances.min(axis=1)) < 1e-3
