import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.ticker import MaxNLocator

from svm_course.drawing.axes import nice_ticks


@given(st.integers(-90, 90), st.integers(1, 900), st.integers(-1, 2))
def test_ticks_stand_where_matplotlib_puts_them(start, span, power):
    low, high = (start + 0.013) * 10.0**power, (start + span + 0.029) * 10.0**power
    theirs = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
    inside = theirs[(low <= theirs) & (theirs <= high)]
    ours = np.array([at for at, _ in nice_ticks(low, high)])
    assert ours == pytest.approx(inside, abs=1e-6 * (high - low))


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e6))
def test_ticks_are_few_distinct_and_true(low, span):
    ticks = nice_ticks(low, low + span)
    assert 2 <= len({text for _, text in ticks}) == len(ticks) <= 9
    for at, text in ticks:
        assert float(text.replace("−", "-")) == pytest.approx(at, abs=span / 1000)


def test_ticks_on_the_limits_are_kept_and_log_axes_show_powers_of_ten():
    def texts(*arguments):
        return " ".join(text for _, text in nice_ticks(*arguments))

    assert texts(-0.3, 0.3) == "−0.3 −0.2 −0.1 0 0.1 0.2 0.3"
    assert texts(0.001, 100, True) == "0.001 0.01 0.1 1 10 100"
    assert texts(1e-6, 100, True) == "10⁻⁶ 10⁻⁴ 0.01 1 100"
    assert texts(0.5, 20, True) == "1 10"


def test_long_texts_get_fewer_ticks():
    assert [text for _, text in nice_ticks(0, 2.6e12)] == ["0", "1e+12", "2e+12"]
