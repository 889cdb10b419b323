"""The titles that the readers know, and the role that each gives its column."""

import re
from functools import lru_cache
from itertools import permutations, zip_longest

PROTEIN = (
    "(?:proteins?|prot|genes?|orfs?|uniprot|accessions?|entry|locus|symbols?|nodes?|interactors?"
    "|partners?|participant|systematic|entrez|ensembl|refseq|members?|subunits?|query)"
)
NAME = "(?:u?ids?|identifiers?|names?|accs?|ac|tag|stable|official|preferred|string|item|seq)"
_SCORE = "((combined|confidence|interaction|mi) ?)?scores?|confidence( value)?|conf|prob(ability)?"
_TAXON = "(ncbi )?(organism|species|tax|taxon|taxid|taxonomy)( id)?"
ROLES = {
    "protein": rf"({NAME} )*{PROTEIN}( {PROTEIN}| {NAME})*( \d+)?",
    "term": "(gos?|gene ontology)( .*)?|labels?|category|class|process"
    r"|(.* )?(term|function|annotation|pathway|funcat)s?( ids?| name| accession| \d+)?",
    "domain": r"(.* )?(domains?|pfam|interpro|family|hmm|signature)( acc\w*| ids?| names?| \d+)?",
    "complex": "(protein )?(complex|complexes|cluster|module|cpx)( id| ac| number| name)?",
    "sequence": "(.* )?(sequences?|seq|residues)",
    "weight": f"{_SCORE}|(edge )?weights?|reliability|strength|w|wt",
    "score": f"{_SCORE}|(y |model |predicted )?(score|pred|prediction|prob\\w*|logits?)",
    "label": "((true|gold|class|interaction) )?labels?|class|(is )?(interacts?|interacting|binds"
    "|positive)|truth|y( true)?",
    "type": "((interaction|edge|link|relation|experimental system) ?)?(sub)?types?|interaction"
    "|experimental system|relation|mode|network group",
    "qualifier": "(go )?qualifiers?|negation",
    "evidence": "(go )?(term )?evidence( codes?)?|go linkage type",
    "eco": "eco( id)?",
    "aspect": "(go )?(aspect|namespace|(sub)?ontology)|go domain|namespace 1003",
    "taxon": _TAXON,
    "taxon_a": f"{_TAXON} (interactor )?[a1]( id)?",
    "taxon_b": f"{_TAXON} (interactor )?[b2]( id)?",
}
# Two titles name partners if they differ in one of these pairs of words.
_PARTNERS = re.findall(
    r"(\w+)/(\w+)",
    "a/b 1/2 0/1 x/y i/j u/v one/two first/second left/right source/target from/to bait/prey "
    "bait/hit src/dst head/tail query/target host/pathogen protein/partner gene/partner",
)
_END = "|".join(word for pair in _PARTNERS for word in pair)
_PARTNER = re.compile(rf"(({PROTEIN}|{NAME}|{_END}|[pg]|col|column|var) ?){{1,6}}")


@lru_cache(4096)
def words(title: str) -> str:
    """Spell a column's title in one way.

    >>> words("#ProteinA"), words("UniProt_ID(s)1 "), words("GENEB")
    ('protein a', 'uniprot id 1', 'gene b')
    """
    title = re.sub(r"(?<=[a-z])(?=[A-Z])|\((?i:e?s)\)", " ", title[:200]).lower()
    title = re.sub(r"(uni|inter|bio) (pro|grid)", r"\1\2", title)
    title = re.sub(rf"\b({PROTEIN}|u?id)(a|b|kb|ids?)\b", r"\1 \2", title).replace(" kb", "")
    return " ".join(re.findall(r"[^\W\d_]+|\d+", title))


def partners(titles: list[str]) -> list[tuple[int, int]]:
    """Return the positions of titles that name two partners.

    >>> partners(["prey", "screen 1", "screen 2", "bait"])
    [(3, 0)]
    """
    ends = {at: words(t).split() for at, t in enumerate(titles) if _PARTNER.fullmatch(words(t))}
    found = []
    for i, j in permutations(ends, 2):
        differences = [(x, y) for x, y in zip_longest(ends[i], ends[j]) if x != y]
        if len(differences) == 1 and differences[0] in _PARTNERS:
            found.append((i, j))
    return found
