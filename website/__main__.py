"""Build the site: ``python -m website [FOLDER]``. Any warning or broken link fails the build."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from sphinx.cmd.build import build_main

from svm_course.cli import lessons
from website import front, interactive, reading, reference, runtime
from website.contents import ROOT, published

HERE = Path(__file__).parent
LIVE = Path("_static", "live")


def gather(source: Path, site: Path, root: Path = ROOT) -> dict[Path, dict[str, Any]]:
    """Write Sphinx's sources, and give the description of each page that has labs or exercises.

    The sources lie as in the repository, so that their relative links hold in both. What Sphinx
    need not see goes straight into `site`.
    """
    files = published(root)
    for path in sorted(root.glob("notebooks/[0-9]*.ipynb")):
        if path.relative_to(root) not in files:
            print(f"{path.name} is left out, since README.md does not link to it.")
    notebooks = {
        file: lessons.read(root / file) for file in sorted(files) if file.suffix == ".ipynb"
    }
    for file in files:
        _write((site if file in notebooks else source) / file, (root / file).read_bytes())
    for file, lesson in notebooks.items():
        _write(site / "_images" / f"{file.stem}.png", front.picture(lesson))

    api = {f"api/{module.__name__}": reference.page(module) for module in reference.modules()}
    for name, text in api.items():
        _write(source / f"{name}.md", text.encode())
    guides = [file.with_suffix("").as_posix() for file in files if file.suffix == ".md"]
    guides = [name for name in guides if name not in ("README", "CHANGELOG", "docs/api")]
    menus = (
        _menu("Lessons", ["notebooks/*", "review"])
        + _menu("Guides", ["About and installing <README>", *guides, "CHANGELOG"])
        + _menu("API reference", ["docs/api", *api])
    )
    home = front.page(notebooks, (root / "README.md").read_text("utf-8"), menus)
    review = front.review_page(home.metadata)
    pages = {**notebooks, Path("index.ipynb"): home, Path("review.ipynb"): review}
    return {
        file: _write_page(source / file, page, file in notebooks) for file, page in pages.items()
    }


def _write_page(file: Path, notebook: NotebookNode, download: bool) -> dict[str, Any]:
    description, page = interactive.describe(notebook), reading.for_reading(notebook)
    link = f'<a href="{file.name}" download>Download this lesson as a notebook</a>' * download
    note = f'<p class="page-note">{link} <span role="status"></span></p>'
    title, _, rest = page.cells[0].source.partition("\n")
    page.cells[0].source = f"{title}\n\n{note}\n\n{rest}"
    page.cells.append(interactive.as_cell(description))
    _write(file, nbformat.writes(page).encode())
    return description


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _menu(caption: str, entries: Iterable[str]) -> str:
    options = f":hidden:\n:glob:\n:maxdepth: 1\n:caption: {caption}"
    return f"\n\n```{{toctree}}\n{options}\n\n" + "\n".join(entries) + "\n```\n"


def bring_to_life(site: Path, pages: dict[Path, dict[str, Any]]) -> str:
    """Add Python and the scripts to the site, and give the path of the one that starts a page."""
    answerable = {
        file.stem: [exercise["name"] for exercise in page["exercises"] if "needs" not in exercise]
        for file, page in pages.items()
    }
    script = runtime.write(site / LIVE, {"exercises": answerable})
    for file, page in pages.items():
        frames = json.dumps(interactive.first_frames(page))
        _write(site / LIVE / "frames" / f"{file.stem}.json", frames.encode())
    return f"{LIVE.name}/{script}"


def build(source: Path, site: Path, script: str = "") -> int:
    """Run Sphinx, and give its exit status."""
    options = ["--fail-on-warning", "--quiet", "--conf-dir", str(HERE), f"-Dlive_script={script}"]
    return build_main(
        [*options, "--doctree-dir", str(source / ".doctrees"), str(source), str(site)]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "site")
    parser.add_argument(
        "--still", action="store_true", help="leave out the live labs and exercises"
    )
    arguments = parser.parse_args()
    os.environ["TQDM_DISABLE"] = "1"
    live = not arguments.still and all(map(shutil.which, ["node", "npm"]))
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "site")
        pages = gather(source, built)
        if status := build(source, built, bring_to_life(built, pages) if live else ""):
            return status
        shutil.copytree(built, arguments.folder, dirs_exist_ok=True)
    print(f"The site is in {arguments.folder}.")
    if live:
        print(
            f'To try it: python3 -m http.server --bind 127.0.0.1 --directory "{arguments.folder}"'
        )
    elif not arguments.still:
        print("Its labs are still pictures. For live ones, install Node.js 20 or later, with npm.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
