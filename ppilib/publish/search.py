"""Give Sphinx's search an index of sections in place of its index of whole pages."""

import functools
import json
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

from ppilib.folders import write_whole

_UNSEARCHED = (nodes.literal_block, nodes.doctest_block, nodes.raw, nodes.math_block, nodes.comment)
_UNSEARCHED_CLASSES = {"solution", "question", "toctree-wrapper", "viewcode-link", "cell_input"}
# These repeat what the chapters explain.
_SECONDARY = re.compile(
    r"#(exercise|takeaways|further-reading|references|things-to-try)|labs/"
    r"|book/(api|bibliography|errata|notation|scorecard|speed)"
)


@dataclass
class Section:
    """One result of a search: a section, an exercise, a glossary term or a name of the API."""

    address: str
    page: str
    title: str
    text: str = ""
    #: What the text sets in italics or bold, as it does with a term that it defines.
    stressed: list[str] = field(default_factory=list)
    #: The page that introduces a glossary term.
    home: str = ""


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _leave_out_of_the_page_index)
    app.connect("doctree-resolved", _store_sections, priority=200)
    app.connect("html-page-context", _add_scripts)
    app.connect("build-finished", _write_index)


def _leave_out_of_the_page_index(app: Sphinx, doctree: nodes.document) -> None:
    app.env.metadata[app.env.docname]["no-search"] = ""


def _store_sections(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Keep a page's sections on disk, since a later build may not render that page again."""
    if app.builder.format != "html":
        return
    number = "".join(f"{n}. " for n in app.env.toc_secnumbers.get(page, {}).get("", ()))
    top = Section(app.builder.get_target_uri(page), number + _words(app.env.titles[page]), "")
    sections = [asdict(section) for section in _sections(doctree, top)]
    write_whole(_store(app, page), json.dumps(sections).encode())


def _store(app: Sphinx, page: str) -> Path:
    return Path(app.doctreedir, f"{page}.sections.json")


def _sections(node: nodes.Element, current: Section) -> Iterator[Section]:
    """Yield the sections under a node, and add its other text to the current one."""
    for child in node.children:
        if not isinstance(child, nodes.Element) or _is_unsearched(child):
            continue
        if start := _start(child):
            anchor, title = start
            section = Section(f"{current.address.partition('#')[0]}#{anchor}", current.page, title)
            if anchor.startswith("term-"):
                section.home = _last_page_linked(child, current.address)
            inner = list(_sections(child, section))
            yield from (section, *inner)
        elif not isinstance(child, nodes.TextElement):
            yield from _sections(child, current)
        elif isinstance(child, addnodes.desc_signature):
            continue
        elif (words := _words(child)) != current.title:
            current.text += f"{words} "
            if isinstance(child, nodes.paragraph):
                stressed = child.findall(lambda n: isinstance(n, nodes.emphasis | nodes.strong))
                current.stressed += map(_words, stressed)


def _start(node: nodes.Element) -> tuple[str, str] | None:
    """The anchor and title of a node that is a result of its own."""
    head = node.children[0] if node.children else None
    if isinstance(head, addnodes.desc_signature) and head["ids"]:
        return head["ids"][0], head["fullname"]
    if isinstance(head, nodes.term) and head["ids"]:
        return head["ids"][0], _words(head)
    if isinstance(head, nodes.title) and "exercise" in node["classes"]:
        return node["ids"][0], f"Exercise {_words(head)}"
    if isinstance(head, nodes.title) and isinstance(node, nodes.section):
        return node["ids"][0], _words(head)
    return None


def _last_page_linked(node: nodes.Element, address: str) -> str:
    links = [link["refuri"] for link in node.findall(nodes.reference) if "refuri" in link]
    if not links:
        return ""
    return posixpath.normpath(posixpath.join(posixpath.dirname(address), links[-1].split("#")[0]))


def _is_unsearched(node: nodes.Element) -> bool:
    return isinstance(node, _UNSEARCHED) or bool(_UNSEARCHED_CLASSES & set(node["classes"]))


def _words(node: nodes.Node) -> str:
    """A node's text, with a symbol spelled plainly and a longer formula left out."""

    def text(node: nodes.Node) -> str:
        if isinstance(node, nodes.math):
            formula = re.sub(r"\\([A-Za-z]+)", _greek, node.astext())
            return "…" if "\\" in formula else re.sub(r"[{}_]", "", formula)
        if isinstance(node, nodes.Element):
            return "" if _is_unsearched(node) else "".join(map(text, node.children))
        return node.astext()

    return " ".join(text(node).split())


def _greek(command: re.Match[str]) -> str:
    name = command[1].upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    try:
        return unicodedata.lookup(
            f"GREEK {'SMALL' if command[1].islower() else 'CAPITAL'} LETTER {name}"
        )
    except KeyError:
        return command[0]


def _add_scripts(app: Sphinx, page: str, *details: Any) -> None:
    if page == "search":
        app.add_js_file("sections.js", loading_method="defer")
        app.add_js_file("search.js", loading_method="defer")


def _write_index(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format != "html" or error is not None:
        return
    stores = [_store(app, page) for page in app.env.collect_relations()]
    sections = [s for store in stores for s in json.loads(store.read_text(encoding="utf-8"))]
    english, terms = SearchEnglish({}), defaultdict(list)
    stem = functools.cache(english.stem)
    for position, section in enumerate(sections):
        section["secondary"] = bool(_SECONDARY.search(section["address"]))
        words = english.split(f"{section['title']} {section['text']}")
        for term in sorted(set(map(stem, words))):
            terms[term].append(position)
    index = json.dumps({"sections": sections, "terms": terms}, separators=(",", ":"))
    write_whole(Path(app.outdir, "_static/sections.js"), f"window.SECTIONS = {index};".encode())
