"""What must hold for each saved lesson. nbval checks that they still run."""

import builtins
import copy
import re
import symtable
from urllib.parse import unquote, urlsplit

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from markdown_it import MarkdownIt

from svm_course import exercises
from svm_course.cli import lecture, lessons
from svm_course.cli.lessons import read
from svm_course.cli.tidy import tidy

PATHS = lessons.lesson_paths()
every_lesson = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
after_the_tour = pytest.mark.parametrize(
    "path", [path for path in PATHS if not path.name.startswith("00")], ids=lambda path: path.stem
)


def markdown_tokens(path, kind):
    cells = [cell for cell in read(path).cells if cell.cell_type == "markdown"]
    # Formulas can look like links: $f[i](x)$.
    texts = [re.sub(r"\$\$.*?\$\$|\$.*?\$", "x", cell.source, flags=re.DOTALL) for cell in cells]
    blocks = [block for text in texts for block in MarkdownIt().parse(text)]
    return [token for block in blocks for token in block.children or () if token.type == kind]


@every_lesson
def test_is_small(path):
    assert path.stat().st_size < 600_000


@every_lesson
def test_was_run_from_top_to_bottom_and_tidied(path):
    notebook = read(path)
    counts = [cell.execution_count for cell in lessons.code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    tidied = copy.deepcopy(notebook)
    tidy(tidied)
    assert tidied == notebook, "run `make lessons`"


@every_lesson
def test_refers_to_no_live_object(path):
    text = path.read_text(encoding="utf-8")
    assert not re.findall(r"vnd\.jupyter\.widget|model_id| at 0x[0-9a-f]+", text)


@every_lesson
def test_shows_no_warning_or_error(path):
    for output in lessons.outputs(read(path)):
        assert output.output_type != "error" and output.get("name") != "stderr", output


@every_lesson
def test_every_image_has_alt_text(path):
    for cell in lessons.code_cells(read(path)):
        for output in cell.outputs:
            for kind in output.get("data", {}):
                if kind.startswith("image/"):
                    assert output.metadata.get(kind, output.metadata).get("alt"), cell.source
    assert all(image.content for image in markdown_tokens(path, "image"))


@every_lesson
def test_relative_links_resolve_in_a_students_copy(path):
    targets = [link.attrs["href"] for link in markdown_tokens(path, "link_open")]
    targets += [image.attrs["src"] for image in markdown_tokens(path, "image")]
    for target in map(urlsplit, targets):
        if target.path and not target.scheme:
            assert path.parent / unquote(target.path) in PATHS, target.path


def test_every_exercise_is_in_exactly_one_lesson():
    checked = [name for path in PATHS for name in lessons.checked_exercises(read(path))]
    assert sorted(checked) == dir(exercises)


@after_the_tour
def test_has_five_exercises_left_for_the_student(path):
    notebook = read(path)
    names = lessons.checked_exercises(notebook)
    assert len(names) >= 5
    assert set(lessons.saved_verdicts(notebook)) == {(name, "not attempted") for name in names}


@after_the_tour
def test_has_two_labs(path):
    code = "\n".join(cell.source for cell in lessons.code_cells(read(path)))
    assert len(re.findall(r"\blabs\.[\w.]+\(", code)) >= 2


@after_the_tour
def test_has_a_lecture_cut(path):
    roles = [lessons.tags(cell) & {"slide", "continue", "setup"} for cell in read(path).cells]
    assert all(len(role) <= 1 for role in roles)
    shown = [role for role in roles if role - {"setup"}]
    assert shown.count({"slide"}) >= 3
    assert shown[0] == {"slide"}


def global_names_read(scope):
    own = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return own.union(*map(global_names_read, scope.get_children()))


@after_the_tour
def test_the_lecture_cut_defines_every_name_it_uses(path):
    cells = lessons.code_cells(lecture.cut(read(path)))
    code = "\n".join(TransformerManager().transform_cell(cell.source) for cell in cells)
    module = symtable.symtable(code, path.name, "exec")
    defined = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    provided = {*dir(builtins), "display", "get_ipython"}
    assert global_names_read(module) - defined - provided == set(), "tag their cells `setup`"
