"""`svm-course exam`: papers that differ only in their numbers, and a worked key."""

import random
import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from svm_course.cli.files import refuse_taken, write_new
from svm_course.cli.paper import latex, page
from svm_course.practice import catalog
from svm_course.practice.authoring import Family
from svm_course.practice.homework import flatten
from svm_course.practice.notation import tex_answer
from svm_course.practice.proofs import Proof
from svm_course.practice.question import Problem

if TYPE_CHECKING:
    from svm_course.drawing import Scene

INSTRUCTIONS = (
    "Show your work in the space below each question, and write your answers on the lines. Give "
    "fractions, or keep three significant digits."
)


@dataclass(frozen=True)
class Item:
    """A question as it stands on a paper or in the key. `text` and `blanks` are Markdown."""

    title: str
    points: float
    text: str
    figure: "Scene | None" = None
    blanks: tuple[str, ...] = ()
    room: int = 0  # millimeters


@dataclass(frozen=True)
class Sheet:
    """One variant's paper, or its part of the key."""

    title: str
    items: list[Item]
    for_students: bool


def _symbol(part: str) -> str:
    """The name of a part as the statement writes it: alpha2 and w1 become formulas."""
    match = re.fullmatch(r"(alpha|beta|rho|[A-Za-z])(?:(\d)|[ _]([A-Z]|lo|hi))?", part)
    if not match:
        return part
    letter = match[1] if len(match[1]) == 1 else f"\\{match[1]}"
    index = match[2] or match[3] or ""
    return f"${letter}" + (rf"_\text{{{index}}}" if len(index) > 1 else index and f"_{index}") + "$"


def _posed(question: Problem | Proof, number: int, points: float) -> Item:
    title = f"{number}. {question.title}"
    if isinstance(question, Proof):
        return Item(title, question.points, question.statement, room=85)
    blanks = tuple(map(_symbol, question.parts))
    return Item(title, points, question.statement, question.figure, blanks, room=66)


def _equations(parts: Iterable[tuple[str, Any]]) -> str:
    return ", ".join(f"{_symbol(name)} = {tex_answer(value)}" for name, value in parts)


def _worked(question: Problem | Proof, variant: str, number: int, points: float) -> Item:
    """A question in the key, numbered like B3, since the variants' pages look alike."""
    posed = _posed(question, number, points)
    if isinstance(question, Proof):
        marks = "\n".join(f"- ({worth:g}) {what}" for worth, what in question.marks)
        text = f"**Proof.** {question.answer}\n\n**Marking points.**\n\n{marks}"
    else:
        right = list(zip(question.parts, flatten(question.answer), strict=True))
        text = f"**Answer.** {_equations(right)}.\n\n**Solution.** {question.explanation}\n\n"
        text += "**Usual mistakes.**\n" * bool(question.mistakes)
        for diagnosis, wrong in question.mistakes.items():
            parts = zip(question.parts, flatten(wrong), strict=True)
            text += f"\n- If {_equations(part for part in parts if part not in right)}: {diagnosis}"
    return Item(variant + posed.title, posed.points, f"{posed.text}\n\n{text}")


def _total(sheet: Sheet) -> str:
    return f"{len(sheet.items)} questions, {sum(item.points for item in sheet.items):g} points."


def _html(sheet: Sheet, first: bool) -> str:
    def blanks(names: tuple[str, ...], style: str = "") -> str:
        labels = (page.html(name).strip()[3:-4] for name in names)  # Without <p> and </p>.
        return " ".join(f'<span class="blank {style}">{label}&nbsp;</span>' for label in labels)

    body = [f'<h1 class="{"" if first else "new-page"}">{escape(sheet.title)}</h1>']
    if sheet.for_students:
        body += [blanks(("Name", "ID"), "long"), f"<p>{_total(sheet)} {INSTRUCTIONS}</p>"]
    for item in sheet.items:
        figure = item.figure and page.figure(item.figure.export("svg").decode(), item.figure.alt)
        room = f'<div class="room" style="height: {item.room}mm">{figure or ""}</div>'
        body.append(
            f"<section>{page.heading(item.title, f'{item.points:g} points')}{page.html(item.text)}"
            f"{room}{blanks(item.blanks)}</section>"
        )
    return "\n".join(body)


def _latex(sheet: Sheet, name: str) -> str:
    body = [f"\\clearpage\n\\section*{{{latex.escape(sheet.title)}}}\n"]
    if sheet.for_students:
        body.append(
            f"\\blank[62mm]{{Name}} \\blank[62mm]{{ID}}\n\n{_total(sheet)} {INSTRUCTIONS}\n"
        )
    for number, item in enumerate(sheet.items, start=1):
        body.append(f"\\begin{{question}}{{{latex.escape(item.title)}}}{{{item.points:g} points}}")
        body.append(latex.source(item.text).strip() + "\n")
        if item.figure:
            size = f"height={item.room}mm, width=95mm, keepaspectratio"
            body.append(f"\\hfill\\includegraphics[{size}]{{{_figure_name(name, number)}}}\n")
        elif item.room:
            body.append(f"\\vspace{{{item.room}mm}}")
        if item.room:
            blanks = " ".join(f"\\blank{{{latex.source(b).strip()}}}" for b in item.blanks)
            body.append(f"\\raggedright\\strut {blanks}")
        body.append("\\end{question}\n")
    return "\n".join(body)


def _figure_name(name: str, number: int) -> str:
    return f"figures/{name}-{number}.pdf"


def exam(
    folder: Path,
    families: list[Family],
    proofs: list[Proof],
    variants: int,
    title: str,
    points: float,
    paper: str,
    source: random.Random,
) -> None:
    """Every variant has the same families in the same order, and the same proofs."""
    names = [f"exam-{letter}" for letter in string.ascii_uppercase[:variants]]
    refuse_taken(folder, [f"{n}.{end}" for n in (*names, "exam-key") for end in ("html", "tex")])
    drawn = [catalog.with_different_answers(family, variants, source) for family in families]
    for family, problems in zip(families, drawn, strict=True):
        if len(problems) < variants:
            raise ValueError(
                f"{family.name} has too few different answers for {variants} variants."
            )
    files: dict[str, str | bytes] = {}
    key = []
    for i, name in enumerate(names):
        questions: list[Problem | Proof] = [*(problems[i] for problems in drawn), *proofs]
        label, numbered = f"{title}, variant {name[-1]}", list(enumerate(questions, start=1))
        sheet = Sheet(label, [_posed(q, number, points) for number, q in numbered], True)
        worked = [_worked(q, name[-1], number, points) for number, q in numbered]
        key.append(Sheet(f"Key: {label}", worked, False))
        files[f"{name}.html"] = page.document(label, _html(sheet, first=True))
        files[f"{name}.tex"] = latex.document(_latex(sheet, name), label, paper)
        for number, item in enumerate(sheet.items, start=1):
            if item.figure:
                files[_figure_name(name, number)] = item.figure.export("pdf")
    label = f"Key: {title}"
    files["exam-key.html"] = page.document(label, "".join(_html(s, s is key[0]) for s in key))
    files["exam-key.tex"] = latex.document("".join(_latex(s, "") for s in key), label, paper)
    refuse_taken(folder, files)
    for name, content in files.items():
        write_new(folder / name, content, private=True)
    print(f"In {folder}: {', '.join(f'{name}.html' for name in names)} and exam-key.html.")
    print(f"Each paper has {_total(key[0])} Print them from a browser, or edit the .tex files.")
