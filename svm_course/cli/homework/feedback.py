"""A student's page of feedback."""

from html import escape
from typing import Any

from svm_course.cli.homework.key import Key, mark
from svm_course.cli.homework.submission import Submission
from svm_course.cli.paper import page
from svm_course.exercises.kit import values
from svm_course.practice.homework import version_for


def _shown(part: Any) -> str:
    return "" if part is None else escape(f"{part:.6g}" if isinstance(part, float) else str(part))


def _comparison(version: dict[str, Any], given: list[Any]) -> str:
    result, names, extra = mark(version, given), version["parts"], ""
    if len(given) != len(names):
        extra, given = f"<p>You answered: {escape(values.show(given))}</p>", [None] * len(names)
    rows = "".join(
        f"<tr><td>{escape(name)}</td><td>{_shown(yours)}</td><td>{_shown(answer)}</td>"
        f"<td>{'✓ right' if right else 'blank' if yours is None else '✗ wrong'}</td></tr>"
        for name, yours, answer, right in zip(
            names, given, version["answer"], result.right, strict=True
        )
    )
    table = f"<table><tr><th>part</th><th>yours</th><th>answer</th><th></th></tr>{rows}</table>"
    diagnosis = result.diagnosis and page.html(f"**What went wrong.** {result.diagnosis}")
    return table + extra + (diagnosis and f"<aside>{diagnosis}</aside>")


def feedback(key: Key, submission: Submission, points: list[float | None], total: float) -> str:
    """The page, which names no other student."""
    most = sum(problem["points"] for problem in key["problems"])
    who = escape(f"{submission.student} {submission.name}")
    body = [
        f"<h1>{escape(key['title'])}</h1><p>{who}</p><p><b>{total:g} of {most:g} points</b></p>"
    ]
    for number, (problem, earned) in enumerate(zip(key["problems"], points, strict=True), start=1):
        version = version_for(key, submission.student, number)
        score = "not graded" if earned is None else f"{earned:g} of {problem['points']:g}"
        lost = "<aside><p>This answer was code, and its result was not saved.</p></aside>"
        body += [
            page.heading(f"Problem {number}: {problem['title']}", score),
            page.html(version["statement"]),
            page.figure(**version["figure"]) if version["figure"] else "",
            lost * (earned is None),
            _comparison(version, submission.answers.get(number) or [None] * len(version["parts"])),
            page.html(f"**Solution.** {version['solution']}"),
        ]
    return page.document(key["title"], "\n".join(body))
