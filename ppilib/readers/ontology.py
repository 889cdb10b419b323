"""An OBO ontology: each term's name, aspect and parents, and the ids that replaced old ones."""

import io
import re
from functools import lru_cache

from ppilib.readers.source import File, Source

_ASPECTS = {
    "P": "p|bpo?|(biological.)?process",
    "F": "f|mfo?|(molecular.)?function",
    "C": "c|cco?|(cellular.)?component",
}


@lru_cache
def aspect_letter(text: str) -> str:
    """Return "P", "F" or "C" for any usual spelling of an aspect, or else nothing."""
    return next((key for key, names in _ASPECTS.items() if re.fullmatch(names, text, re.I)), "")


class Ontology:
    """The terms of an OBO file, if any. A parent is given by is_a or, in an aspect, by part_of."""

    def __init__(self, path: File | None) -> None:
        terms = {} if path is None else _read_terms(Source(path))
        space = {term: tags.get("namespace", "") for term, tags in terms.items()}
        self.names = {term: tags["name"] for term, tags in terms.items() if "name" in tags}
        self.aspects = {term: aspect_letter(n) for term, n in space.items() if aspect_letter(n)}
        self.obsolete = {term for term, tags in terms.items() if tags.get("is_obsolete") == "true"}
        self.successors = {old: [t] for t, tags in terms.items() for old in tags.get("alt_id", ())}
        self.successors |= {t: terms[t]["replaced_by"] for t in terms if "replaced_by" in terms[t]}
        self.parents = {term: {*tags.get("is_a", ())} for term, tags in terms.items()}
        for term, tags in terms.items():
            for kind, whole in map(str.split, tags.get("relationship", ())):
                if kind == "part_of" and space[term] == space[whole]:
                    self.parents[term].add(whole)

    def current(self, term: str) -> list[str]:
        """Return the term, or those that have replaced it."""
        latest = [t for t in _reach(term, self.successors) if t not in self.successors]
        return sorted(latest) or [term]

    def lineage(self, term: str) -> set[str]:
        """Return the term and all those above it."""
        return _reach(term, self.parents)


def _read_terms(source: Source) -> dict[str, dict]:
    """Return the tags of each term."""
    import obonet  # which loads networkx

    used = re.compile(r"\[|\s*$|(id|name|namespace|alt_id|is_|relationship|replaced_by)")
    lines = list(filter(used.match, source.lines()))
    if "[Term]" not in map(str.strip, lines):
        raise source.error("this is not an OBO ontology: it has no [Term]")
    try:
        text = io.StringIO("\n".join(["ontology: any", "", *lines]))
        return dict(obonet.read_obo(text, ignore_obsolete=False).nodes(data=True))
    except (ValueError, KeyError) as error:
        raise source.error(f"this is not a valid OBO ontology ({error})") from error


def _reach(start: str, links: dict) -> set[str]:
    found, frontier = {start}, {start}
    while frontier := {end for term in frontier for end in links.get(term, ())} - found:
        found |= frontier
    return found
