"""Write a site's downloads as Sphinx renders it, with references as its pages resolve them."""

import json
import posixpath
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from ppilib.folders import write_whole
from ppilib.publish.chapters import Chapter, notebook_text
from ppilib.publish.controls import notebook_path, wheel_path, worksheet_path
from ppilib.publish.downloads import chapter_download, worksheet_download
from ppilib.publish.exercises import exercises_of
from ppilib.publish.plain import PlainText, Reference
from ppilib.publish.runtime import add_runtime
from ppilib.publish.wheel import write_wheel
from ppilib.publish.worksheets import worksheet


class _Role(nodes.inline):
    """Stands around a reference while Sphinx resolves it, to tell afterwards which it was."""


class _MarkRoles(SphinxPostTransform):
    default_priority = 1
    formats = ("html",)

    def run(self, **options: Any) -> None:
        if not str(self.document["source"]).endswith(".ipynb"):
            return
        for link in list(self.document.findall(addnodes.pending_xref)):
            domain = "" if link["refdomain"] in ("std", "math") else f"{link['refdomain']}:"
            key = domain + link["reftype"], link["reftarget"].lower()
            role = _Role(key=key, explicit=link.get("refexplicit"))
            link.parent.replace(link, role)
            role += link


def setup(app: Sphinx) -> None:
    app.add_post_transform(_MarkRoles)
    app.connect("doctree-resolved", _write_chapter, priority=100)
    app.connect("html-page-context", _write_worksheet, priority=900)  # after the theme's buttons
    app.connect("build-finished", _write_library)


def _chapter(app: Sphinx, page: str) -> Chapter | None:
    if app.builder.format != "html" or page not in app.env.found_docs:
        return None
    path = Path(app.env.doc2path(page))
    return Chapter(path.with_suffix(".py")) if path.suffix == ".ipynb" else None


def _write_chapter(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if (chapter := _chapter(app, page)) is None:
        return
    counted = app.env.toc_fignumbers.get(page, {}).values()
    numbers = {name: ".".join(map(str, n)) for kind in counted for name, n in kind.items()}
    plain = PlainText(numbers, _references(doctree, page))
    cited = [
        " ".join(item.astext().split())
        for section in doctree.findall(nodes.section)
        if "references" in section["names"]
        for item in section.findall(nodes.list_item)
    ]
    run = nbformat.read(chapter.committed_path, as_version=4)
    download = chapter_download(run, chapter.label, plain, cited)
    write_whole(Path(app.outdir, notebook_path(page)), notebook_text(download).encode())


def _references(doctree: nodes.document, page: str) -> dict[tuple[str, str], Reference]:
    """What each role of a page has become; takes the marks off them."""
    references: dict[tuple[str, str], Reference] = {}
    for role in list(doctree.findall(_Role)):
        address = role[0].get("refuri") if isinstance(role[0], nodes.reference) else None
        if address and not address.startswith("#"):
            address = posixpath.normpath(posixpath.join(posixpath.dirname(page), address))
        else:
            address = None
        if not (role["explicit"] and role["key"] in references):
            references[role["key"]] = Reference(role.astext(), address)
        role.parent.replace(role, role.children)
    return references


def _write_worksheet(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    if (chapter := _chapter(app, page)) is None:
        return
    context["sourcename"] = ""  # or Sphinx would copy the source over the download
    if chapter.path.exists() and exercises_of(chapter.source):
        sheet = worksheet_download(worksheet(chapter))
        write_whole(Path(app.outdir, worksheet_path(page)), notebook_text(sheet).encode())
        # A page opened from a file cannot fetch the worksheet to put the answers in.
        data = json.dumps(sheet).replace("<", r"\u003c")
        app.add_js_file(None, body=data, type="application/json", id="worksheet")


def _write_library(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "html" and error is None:
        write_wheel(Path(app.outdir, wheel_path()))
        add_runtime(Path(app.outdir))
