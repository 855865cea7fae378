"""`svm-course handout`: a lesson to print, with its proofs unfolded."""

import mimetypes
import re
import sys
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from svm_course.cli import lessons
from svm_course.cli.files import free_name, refuse_taken, write_new
from svm_course.cli.paper import page
from svm_course.cli.tidy import lasting_outputs
from svm_course.exercises.kit.feedback import Status

_TERMINAL_COLOR = re.compile(r"\x1b\[[\d;]*m")
_HINTS = re.compile(r"<details>\s*<summary[^>]*><b>Hint 1 of .*</details>", re.DOTALL)


def find(lesson: str, folder: Path) -> Path:
    """The notebook that a number or a path names. One in `folder` goes before the course's own."""
    if not lesson.isdecimal():
        for path in (Path(lesson), folder / lesson, folder / f"{lesson}.ipynb"):
            if path.is_file():
                return path
        raise ValueError(
            f"There is no notebook {lesson}. Give a lesson's number, or a file's name."
        )
    course = [path for path in lessons.lesson_paths() if int(path.name[:2]) == int(lesson)]
    own = [p for p in sorted(folder.glob("*.ipynb")) if re.match(rf"0*{int(lesson)}[_ -]", p.name)]
    found = [path for path in own if course and path.name == course[0].name] or own or course
    if not found:
        raise ValueError(f"There is no lesson {lesson} in the course or in {folder}.")
    if len(found) > 1:
        raise ValueError(f"Name the one you mean: {' or '.join(map(str, found))}.")
    return found[0]


def _unfolded(html: str) -> str:
    html = re.sub(r"<details[^>]*>", '<div class="proof">', html).replace("</details>", "</div>")
    return re.sub(r"<summary[^>]*>", '<p class="lead-in">', html).replace("</summary>", "</p>")


def _text(cell: NotebookNode, folder: Path) -> str:
    """A Markdown cell, with the images that it attaches or that lie beside the notebook."""

    def embedded(match: re.Match[str]) -> str:
        name = unquote(unescape(match[2]))
        if attached := cell.get("attachments", {}).get(name.removeprefix("attachment:")):
            kind, content = next(iter(attached.items()))
            return f'{match[1]}"data:{kind};base64,{content}"'
        kind = mimetypes.guess_type(name)[0] or ""
        if kind.startswith("image/") and (folder / name).is_file():
            return f'{match[1]}"{page.data_url(kind, (folder / name).read_bytes())}"'
        print(f"The image {name} is left out: it is not a file on this computer.", file=sys.stderr)
        return match[0]

    html = _unfolded(page.html(cell.source))
    return re.sub(r"""(<img\b[^>]*?\bsrc=)["'](?!data:)(.*?)["']""", embedded, html)


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            about = output.metadata.get(kind, {})
            width = f' width="{0.8 * float(about["width"]):.0f}"' if "width" in about else ""
            alt = escape(about.get("alt", ""))
            return f'<img alt="{alt}"{width} src="data:{kind};base64,{escape(data[kind])}">'
    if svg := data.get("image/svg+xml"):
        return f'<img alt="" src="{page.data_url("image/svg+xml", svg.encode())}">'
    if text := data.get("text/markdown") or data.get("text/latex"):
        # What a check says to a blank answer is for the screen, and so are the hints.
        is_blank = data.get("text/plain", "").startswith("Not attempted.")
        return "" if is_blank else _unfolded(page.html(_HINTS.sub("", text)))
    if "text/html" in data:
        return _unfolded(data["text/html"])
    error = "ename" in output and f"{output.ename}: {output.evalue}"
    text = _TERMINAL_COLOR.sub("", output.get("text") or data.get("text/plain") or error or "")
    if not text.strip() or re.fullmatch(r"Lab: .*Run this cell.*", text):
        return ""
    return f'<pre class="output">{escape(text.rstrip())}</pre>'


def _cell(cell: NotebookNode, folder: Path) -> str:
    if cell.cell_type == "markdown":
        return _text(cell, folder)
    lines = [line.strip() for line in cell.source.splitlines() if line.strip()]
    asks_for_help = all(re.fullmatch(r"#.*\.(hint|solution)\(\).*", line) for line in lines)
    if asks_for_help:
        return ""
    outputs = "".join(map(_output, lasting_outputs(cell.get("outputs", []))))
    style = "source" + " short" * (len(lines) < 20) + " lead-in" * bool(outputs and len(lines) < 8)
    return f'<pre class="{style}">{escape(cell.source)}</pre>{outputs}'


def handout(lesson: str, folder: Path, target: Path | None) -> None:
    path = find(lesson, folder)
    notebook = lessons.read(path)
    target = target or free_name(Path(f"handout-{path.stem}.html"))
    if target.suffix.lower() not in (".html", ".htm"):
        raise ValueError("A handout is an .html file. For a PDF, print that from a browser.")
    refuse_taken(target.parent, [target.name])
    cells = [cell for cell in notebook.cells if "practice" not in lessons.tags(cell)]
    texts = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    title = match[1] if (match := re.search(r"(?m)^# (.+)", texts)) else path.stem
    write_new(target, page.document(title, "\n".join(_cell(c, path.parent) for c in cells)))
    if lessons.code_cells(notebook) and not lessons.outputs(notebook):
        print(f"{path} has no outputs. To print its figures, run it and save it.", file=sys.stderr)
    print(f"Made {target} from {path}. Open it in a browser, and print.")
    if any(status is not Status.NOT_ATTEMPTED for _, status in lessons.saved_verdicts(notebook)):
        advice = "It shows the answers that you typed."
        for original in lessons.lesson_paths():
            if original.name == path.name:
                advice += f' For one without them, run `svm-course handout "{original}"`.'
        print(advice, file=sys.stderr)
