"""Run the benchmarks, on one thread."""

import argparse
import os

from threadpoolctl import threadpool_limits

import svm_course as svm
from benchmarks import (
    alone,
    controls,
    equivalents,
    grading,
    labs,
    programs,
    scale,
    soak,
    solver,
    tables,
)

SECTIONS = {
    "fit": solver.fit,
    "corners": solver.corners,
    "interfaces": solver.interfaces,
    "predict": solver.predict,
    "sweep": solver.sweep,
    "grid": solver.grid,
    "leave-one-out": solver.leave_one_out,
    "multiclass": solver.multiclass,
    "equivalents": equivalents.equivalents,
    "programs": programs.programs,
    "alone": alone.alone,
    "tables": tables.tables,
    "grading": grading.grading,
    "scale": scale.scale,
    "controls": controls.controls,
    "browser": lambda seed: labs.main(),
    "soak": soak.from_python,
    "browser-soak": soak.in_browser,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    parser.add_argument("--seed", type=int, default=1, help="for the simulated data")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")
    os.environ["TQDM_DISABLE"] = "1"
    svm.warm_up()
    with threadpool_limits(1):
        for section in arguments.sections or SECTIONS:
            SECTIONS[section](arguments.seed)
