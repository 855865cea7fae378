"""Grade simulated classes whose scores are known: ``python -m benchmarks grading``."""

import contextlib
import csv
import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from itertools import compress
from pathlib import Path
from unittest import mock

from svm_course.cli.homework import key as keys
from svm_course.cli.main import main
from svm_course.practice.homework import version_for


def worked(folder, student, answers, name="", run=True):
    """The homework notebook as a student saves it, having typed each answer as this code."""
    notebook = json.loads((folder / "homework.ipynb").read_bytes())
    variables, outputs = {}, []

    def display(data, raw):
        outputs.append({"output_type": "display_data", "data": data, "metadata": {}})

    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        source = "".join(cell["source"]).replace('_id = ""', f"_id = {json.dumps(student)}")
        source = source.replace('name = ""', f"name = {name!r}")
        for number, answer in answers.items():
            if f"homework.record({number}," in source:
                source = f"answer = {answer}\nhomework.record({number}, answer)"
        outputs = []
        if run:
            with mock.patch("IPython.display.display", display):
                exec(source, variables)
        cell.update(source=source.splitlines(keepends=True), outputs=outputs)
    return json.dumps(notebook, indent=1)


def simulate(folder, size, seed):
    """A zip of a class's submissions, and each student's true total. One in ten resubmits."""
    key, rng, totals = keys.read(folder), random.Random(seed), {}
    path = folder / f"class-of-{size}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as download:
        for i in range(size):
            student = f"s{i:05}"
            for attempt in range(1 + (i % 10 == 0)):
                answers, totals[student] = {}, 0
                for number, problem in enumerate(key["problems"], start=1):
                    parts = (version := version_for(key, student, number))["answer"]
                    right = [rng.random() < 0.7 for _ in parts]
                    wrong = ["?" if isinstance(x, str) else 2 * abs(x) + 1 for x in parts]
                    answers[number] = [
                        (b, a)[k] for a, b, k in zip(parts, wrong, right, strict=True)
                    ]
                    if set(compress(version["parts"], right)) - set(version["common"]):
                        totals[student] += round(problem["points"] * sum(right) / len(right), 2)
                typed = rng.choice([student, student.upper(), f" {student} "])
                name = f"Surname{i}_{7000 + i}_assignsubmission_file/homework({attempt}).ipynb"
                download.writestr(name, worked(folder, typed, answers))
    return path, totals


def misgraded(table, totals):
    """The students whose row is absent, doubled, queried, or has another total."""
    with table.open(encoding="utf-8-sig") as file:
        rows = [
            (r["student"].lower(), r["status"], float(r["total"])) for r in csv.DictReader(file)
        ]
    expected = [(student, "graded", round(total, 2)) for student, total in totals.items()]
    return [row for row in rows if row not in set(expected)] + expected[len(rows) :]


def grading(seed):
    print("\nGrading homework on lessons 2 and 4, with the start-up of Python")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with contextlib.redirect_stdout(io.StringIO()):
            main(["assign", scratch, "--lessons", "2", "4"])
        for size in (150, 1500):
            download, totals = simulate(folder, size, seed)
            table = folder / f"{size}.csv"
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = [sys.executable, "-c", "from svm_course.cli.main import main; main()"]
            arguments = ["grade", folder, download, "--csv", table]
            subprocess.run(command + arguments, check=True, capture_output=True)
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(
                f"{size:5} students: {seconds:.1f} s of CPU, "
                f"{len(misgraded(table, totals))} misgraded"
            )
