"""The table reader beside pandas, and the data sets beside scikit-learn's."""

import io
from functools import partial

import numpy as np
import pandas as pd
from sklearn import datasets as theirs

from benchmarks.timing import race
from svm_course import datasets


def tables(seed):
    race("read_table beside pandas, columns of numbers and a label", _files(seed))
    race("Real data beside scikit-learn's loaders", _loaders())
    race("Simulated data beside scikit-learn's generators", _generators(seed))


def _files(seed):
    """The longest CSV file is just under the reader's limit of 10 MB."""
    formats = [
        (
            "CSV",
            pd.DataFrame.to_csv,
            pd.read_csv,
            [(200, 10), (5_000, 10), (118_000, 10), (100, 2_000)],
        ),
        ("xlsx", pd.DataFrame.to_excel, pd.read_excel, [(200, 10), (5_000, 10)]),
    ]
    rng = np.random.default_rng(seed)
    for kind, write, read, sizes in formats:
        for n, p in sizes:
            frame = pd.DataFrame(rng.normal(size=(n, p)).round(4)).add_prefix("x")
            file = io.BytesIO()
            write(frame.assign(label=rng.choice(["cat", "dog"], n)), file, index=False)
            ours = partial(datasets.read_table, label="label")
            yield f"{kind}, {n:,} × {p:,}", *(partial(_from_start, f, file) for f in (ours, read))


def _from_start(read, file):
    file.seek(0)
    return read(file)


def _loaders():
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield name, getattr(datasets, name), getattr(theirs, f"load_{name}")
    yield "diabetes", datasets.diabetes, partial(theirs.load_diabetes, scaled=False)


def _generators(seed):
    peers = {
        "blobs": partial(theirs.make_blobs, centers=2),
        "overlap": partial(theirs.make_blobs, centers=2),
        "clusters": partial(theirs.make_blobs, centers=3),
        "moons": partial(theirs.make_moons, noise=0.15),
        "rings": partial(theirs.make_circles, noise=0.12),
    }
    for name, peer in peers.items():
        for n in (200, 100_000):
            ours = partial(getattr(datasets, name), n, seed=seed)
            yield f"{name}, {n:,} points", ours, partial(peer, n, random_state=seed)
