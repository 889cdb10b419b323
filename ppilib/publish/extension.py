"""The Sphinx extension that renders stored runs, with the scripts and styles of the site."""

import inspect
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import get_node_source
from sphinx_exercise.nodes import solution_node

from ppilib.publish import bibliography, labels, numbering, search, takeaway
from ppilib.publish.pages import to_page
from ppilib.publish.scorecard import Scorecard

STATIC = Path(__file__).with_name("static")


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx.ext.autodoc")
    app.add_directive("scorecard", Scorecard)
    app.add_config_value("api_links_must_resolve", False, "env")
    app.add_css_file("site.css", priority=900)
    for script in ("reading.js", "downloads.js", "exercises.js"):
        app.add_js_file(script, loading_method="defer")
    app.connect("config-inited", _configure)
    app.connect("source-read", _render_chapter)
    app.connect("doctree-read", _anchor_glossary)
    app.connect("doctree-resolved", _fold_solutions)
    app.connect("autodoc-skip-member", _skip_member)
    app.connect("missing-reference", _unlink_in_docstring)
    for part in (bibliography, labels, numbering, search, takeaway):
        part.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _configure(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))
    config.html_scaled_image_link = False  # reading.js enlarges a figure in its place
    theme = config.html_theme_options
    if theme.get("repository_url"):
        theme["use_repository_button"] = True
        theme["launch_buttons"].update(
            binderhub_url="https://mybinder.org", notebook_interface="jupyterlab"
        )


def _render_chapter(app: Sphinx, docname: str, source: list[str]) -> None:
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        run = nbformat.reads(source[0], as_version=4)
        source[0] = nbformat.writes(to_page(run, docname, printed=app.builder.format == "latex"))


def _anchor_glossary(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname.endswith("/glossary"):
        for terms in list(doctree.findall(nodes.definition_list)):
            for term in terms.findall(nodes.term):
                term["ids"].append(nodes.make_id(f"term-{term.astext()}"))
            glossary = addnodes.glossary()  # whose terms Sphinx gives a link
            terms.parent.replace(terms, glossary)
            glossary += terms


def _fold_solutions(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Fold each solution with the browser's own means, under a title that is no link."""
    if app.builder.format != "html":
        return
    for solution in list(doctree.findall(solution_node)):
        title = f"<summary>{escape(solution['title'])}</summary>"
        start = nodes.raw("", f'<details class="solution" id="{solution["label"]}">', format="html")
        content = nodes.container("", *solution.children[-1].children)
        summary, end = (nodes.raw("", html, format="html") for html in (title, "</details>"))
        solution.parent.replace(solution, [start, summary, content, end])


def _unlink_in_docstring(
    app: Sphinx, env: BuildEnvironment, link: addnodes.pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Let the library's docstrings name a chapter or equation that a copy of the book lacks."""
    if app.config.api_links_must_resolve or link["refdomain"] not in ("std", "math"):
        return None
    if "docstring of" not in get_node_source(link):
        return None
    return text if link.get("refexplicit") else nodes.inline("", f"({text.astext()})")


def _skip_member(
    app: Sphinx, what: str, name: str, member: Any, skip: bool, options: object
) -> bool | None:
    """Show a class that two modules offer once, and of inherited methods only the library's."""
    if what == "module":
        shown = app.env.temp_data.setdefault("classes_shown", set())
        if skip or not inspect.isclass(member):
            return None
        repeated = member in shown
        shown.add(member)
        return repeated
    module = getattr(getattr(member, "func", member), "__module__", None) or ""
    return True if inspect.isroutine(member) and not module.startswith("ppilib") else None
