"""The README's headline table and figure, taken from the chapters' runs."""

import base64
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ppilib.errors import BookError
from ppilib.folders import write_whole
from ppilib.publish.chapters import Chapter, find_chapters
from ppilib.publish.records import details_of, outputs_of, recorded

_TABLE = re.compile(r"(?<=<!-- headlines -->\n).*?(?=<!-- end of headlines -->)", re.DOTALL)
_FIGURE = re.compile(r"<!-- figure (\S+) -->\n!\[.*?\]\((book/\w+\.png)\)", re.DOTALL)


def with_headlines(root: Path, readme: str) -> str:
    """The README's text, with a row for each ``headline`` of the committed runs."""
    rows = [
        f"| {details.question} | {details.finding} | {chapter.number} |\n"
        for chapter in find_chapters(root)
        for details in recorded(_committed_cells(chapter), "headline")
    ]
    table = "\n| Question | Finding | Chapter |\n| :-- | :-- | --: |\n" + "".join(rows) + "\n"
    return _TABLE.sub(lambda _: table, readme)


def figures(root: Path, readme: str) -> dict[Path, bytes]:
    """The picture for each file that the README shows under ``<!-- figure NAME -->``."""
    cells = [cell for chapter in find_chapters(root) for cell in _committed_cells(chapter)]
    drawn = {details_of(output).name: output.data for output in outputs_of(cells, "figure")}
    wanted = dict(_FIGURE.findall(readme))
    if missing := wanted.keys() - drawn.keys():
        raise BookError(f"the README shows {missing.pop()}, which no chapter draws")
    return {
        root / file: base64.b64decode(drawn[name]["image/png"]) for name, file in wanted.items()
    }


def update_readme(root: Path) -> None:
    """Renew the marked table and figures, if the book has a README that marks any."""
    path = root / "README.md"
    if not path.exists():
        return
    old = path.read_text(encoding="utf-8")
    if (new := with_headlines(root, old)) != old:
        write_whole(path, new.encode())
        print("Updated the headlines of README.md")
    for file, picture in figures(root, old).items():
        file.write_bytes(picture)


def _committed_cells(chapter: Chapter) -> list[NotebookNode]:
    return nbformat.read(chapter.committed_path, as_version=4).cells
