"""Build the site: ``python -m website [FOLDER]``. Any warning or broken link fails the build."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from svm_course.cli import lessons
from website import reading, reference
from website.contents import ROOT, published

HERE = Path(__file__).parent


def gather(source: Path, root: Path = ROOT) -> None:
    """Lay the pages out as in the repository, so that their relative links hold in both."""
    files = published(root)
    for file in files:
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".ipynb":
            nbformat.write(reading.for_reading(lessons.read(root / file)), source / file)
        else:
            shutil.copy(root / file, source / file)
    for path in sorted(root.glob("notebooks/[0-9]*.ipynb")):
        if path.relative_to(root) not in files:
            print(f"{path.name} is left out, since README.md does not link to it.")
    (source / "api").mkdir()
    api = {f"api/{module.__name__}": reference.page(module) for module in reference.modules()}
    for name, text in api.items():
        (source / f"{name}.md").write_text(text, encoding="utf-8")
    guides = [file.with_suffix("").as_posix() for file in files if file.suffix == ".md"]
    guides = [name for name in guides if name not in ("README", "docs/api")]
    guides.sort(key=lambda name: name == "CHANGELOG")
    front = (source / "README.md").replace(source / "index.md")
    with front.open("a", encoding="utf-8") as page:
        page.write(_menu("Lessons", ["notebooks/*"]))
        page.write(_menu("Guides", guides))
        page.write(_menu("API reference", ["docs/api", *api]))


def _menu(caption: str, entries: Iterable[str]) -> str:
    options = f":hidden:\n:glob:\n:maxdepth: 1\n:caption: {caption}"
    return f"\n\n```{{toctree}}\n{options}\n\n" + "\n".join(entries) + "\n```\n"


def build(source: Path, site: Path) -> int:
    """Run Sphinx, and give its exit status."""
    options = ["--fail-on-warning", "--quiet", "--conf-dir", str(HERE)]
    return build_main(
        [*options, "--doctree-dir", str(source / ".doctrees"), str(source), str(site)]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "site")
    site = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "site")
        gather(source)
        if status := build(source, built):
            return status
        shutil.copytree(built, site, dirs_exist_ok=True)
    print(f"The site is in {site}. Open index.html.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
