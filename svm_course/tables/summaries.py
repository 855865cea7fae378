"""Recognize the rows at the foot of a table that hold its sums, means or spreads."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from svm_course.tables.cells import is_word

MOST_ROWS = 8
CHANCE = 1e-4  # Rows are left out only if true examples would be less likely than this to fit.

Parsed = tuple[Sequence[str], np.ndarray]  # a column's cells, and their values or NaN


def count_examples(columns: Sequence[Parsed], n: int) -> int:
    """How many of the first n rows are left when the summaries at their foot are taken away."""
    for end in range(n - 1, max(2, n - MOST_ROWS - 1), -1):
        chance = 1.0
        for i in range(end, n):
            if (chance := chance * _chance(columns, end, i)) == math.inf:
                break
        if chance < CHANCE:
            return count_examples(columns, end)
    return n


def _chance(columns: Sequence[Parsed], end: int, i: int) -> float:
    """Roughly how likely an example is to match the rows before `end` as well as row i does.

    It is infinite if row i is no summary of them.
    """
    fits = []
    for cells, values in columns:
        if np.isfinite(values[i]) and len(x := np.sort(values[:end][np.isfinite(values[:end])])):
            n, total, middle = len(x), x.sum(), (x[len(x) // 2] + x[(len(x) - 1) // 2]) / 2
            variances = [np.sum((x - total / n) ** 2) / max(1, d) for d in (n, n - 1)]
            count = total if x[-1] == n - 1 else n  # In a counter from 0, n is just the next row.
            known = np.array(
                [count, total, total / n, middle, x[0], x[-1], *variances, *np.sqrt(variances)]
            )
            digits = float(re.sub(r"[eE].*|\D", "", cells[i]))
            # The step is the place of the last digit shown, such as 0.01 for 10.41.
            step = abs(values[i]) * max(1 / digits, 1e-9) if digits else 1.0
            # A spreadsheet computes with more digits than it shows, and a sum gathers them.
            room = np.full(len(known), 0.7 * step)
            room[1] *= math.sqrt(n) if step < 1 else 1
            if not (equal := np.abs(known - values[i]) <= room).any():
                return math.inf
            fits.append((x, values[i], known, room[equal].min() / 0.7, equal))
    if not fits or all(cells[i] in cells[:end] for cells, _ in columns):
        return math.inf
    chance, common = 1.0, np.all([equal for *_, equal in fits], axis=0)
    for x, value, known, step, _ in fits:
        # Unless one statistic fits the whole row, a value of usual size could have fitted any.
        spread = max(x.std(), step)
        targets = np.array([value]) if common.any() or abs(value - x.mean()) > 5 * spread else known
        # The chance of a match within 0.7 steps is estimated twice, from a normal curve (0.56 is
        # 1.4 / √(2π)) and from the values themselves, and the larger estimate is taken.
        bell = 0.56 * step / spread * np.exp(-0.5 * ((targets - x.mean()) / spread) ** 2).sum()
        chance *= min(1, max(bell, (np.abs(x[:, None] - targets) <= 0.7 * step).any(axis=1).mean()))
    for cells in (cells for cells, _ in columns if is_word(cells[i])):
        if cells[i] in (seen := Counter(cells[:end])):
            return math.inf  # It has a class or a category, as examples do.
        # A new word is about as likely as it is for a word above to occur only once.
        chance *= max(0.02, sum(n == 1 and is_word(cell) for cell, n in seen.items()) / end)
    return max(chance, 1e-12)
