import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from svm_course import datasets


@pytest.mark.parametrize(
    "options", [{}, {"zero_based": False}, {"comment": "a, b", "query_id": np.arange(20) // 5}]
)
@pytest.mark.parametrize("y", [np.arange(20) % 2 * 2 - 1, np.arange(20) / 8])
def test_what_scikit_learn_writes_is_read_as_it_reads_it(options, y):
    rng, file = np.random.default_rng(0), io.BytesIO()
    X = np.c_[np.arange(20), rng.normal(size=(20, 5)) * (rng.random((20, 5)) < 0.3)]
    X[0] = 0  # Its line has the label alone, and the rising first column must stay a feature.
    dump_svmlight_file(X, y, file, **options)
    table = datasets.read_table(file.getvalue().replace(b"\n", b" # note\r\n"), None)
    expected = load_svmlight_file(io.BytesIO(file.getvalue()))
    assert np.array_equal(table.X, expected[0].toarray()) and np.array_equal(table.y, y)


def test_options_apply():
    assert datasets.read_table(b"+1 1:2\n-1 2:5", "feature 1").y.tolist() == [2, 0]
    table = datasets.read_table(b"+1 1:2 3:-9\n-1 2:5\n+1 3:1", ignore="feature 1", missing=-9)
    assert (table.X.tolist(), table.y.tolist()) == ([[5, 0], [0, 1]], [-1, 1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-1 1:2 2:o.5", "Line 2 is not in the LIBSVM format"),
        ("-1 1:2 1:3", "each index once"),
        ("1,2 1:2", "one number for the label"),
        ("-1 99999999:1", "load_svmlight_file"),
    ],
)
def test_refusals(line, message):
    with pytest.raises(ValueError, match=message):
        datasets.read_table(f"+1 1:0.5\n{line}".encode())
