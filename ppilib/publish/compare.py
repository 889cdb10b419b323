"""Compare the numbers of a fresh run with those of the committed one."""

import re
from collections.abc import Iterator
from decimal import Decimal

from nbformat import NotebookNode

from ppilib.publish.chapters import inline_values, tags
from ppilib.publish.records import recorded

RELATIVE_TOLERANCE = Decimal("0.005")
HEADLINE_TOLERANCE = Decimal("0.01")
NEGLIGIBLE = Decimal("1e-9")
_NUMBER = re.compile(r"(?:(?<![\w.%])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?")


def differences(run: NotebookNode, committed: NotebookNode) -> Iterator[str]:
    """Describe each number that moved beyond its tolerance. Both runs are of the same cells.

    Integers must be equal. Decimals may differ by one unit in their last place or by 0.5%. A
    cell tagged ``tolerance-5`` allows 5%, for integers too, as does the prose that follows it.
    Whatever the tags, no number of a headline may move by more than 1%.
    """
    allowed = None
    for index, (cell, old_cell) in enumerate(zip(run.cells, committed.cells, strict=True)):
        stated = [tag.removeprefix("tolerance-") for tag in tags(cell) if "tolerance-" in tag]
        if stated or cell.cell_type == "code":
            allowed = Decimal(stated[0]) / 100 if stated else None
        new, old = _numbers(cell), _numbers(old_cell)
        if len(new) != len(old):
            yield f"cell {index + 1} shows {len(new)} numbers, committed {len(old)}"
            continue
        for number, old_number in zip(new, old, strict=True):
            if not _close(number, old_number, allowed):
                yield f"cell {index + 1} shows {number}, committed {old_number}"
        for finding, old_finding in zip(_findings(cell), _findings(old_cell), strict=False):
            for number, old_number in zip(_parse(finding), _parse(old_finding), strict=False):
                if abs(number - old_number) > HEADLINE_TOLERANCE * abs(old_number):
                    yield f"the headline of cell {index + 1} has {number}, committed {old_number}"


def _findings(cell: NotebookNode) -> list[str]:
    return [headline.finding for headline in recorded([cell], "headline")]


def _numbers(cell: NotebookNode) -> list[Decimal]:
    texts = list(inline_values(cell).values())
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        texts.append(output.get("text") or data.get("text/markdown") or data.get("text/plain", ""))
    return _parse("\n".join(texts))


def _parse(text: str) -> list[Decimal]:
    numbers = _NUMBER.findall(text.replace("\N{MINUS SIGN}", "-"))
    return [Decimal(number.replace(",", "")) for number in numbers]


def _close(new: Decimal, old: Decimal, allowed: Decimal | None) -> bool:
    exponent = int(min(new.as_tuple().exponent, old.as_tuple().exponent))
    if allowed is None and exponent == 0:
        return new == old
    last_place = Decimal(1).scaleb(exponent)
    return abs(new - old) <= max(last_place, NEGLIGIBLE, (allowed or RELATIVE_TOLERANCE) * abs(old))
