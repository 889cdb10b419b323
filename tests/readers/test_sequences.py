from io import StringIO

import pytest
from forms import file

from ppilib import (
    InputError,
    read_sequences,
)


def test_fasta_without_a_protein_in_it():
    found = read_sequences(file(">G1|T1", "MKW*", ">G2|T2", "Sequence unavailable"))
    assert (found, found.attrs["left_out"]) == ({"G1|T1": "MKW"}, {"no sequence": 1})
    for bases in ("ATGGCTAAGTAA", "auggcuaaguaa"):
        with pytest.raises(InputError, match="line 1: 'G1' is DNA or RNA"):
            read_sequences(file(">G1", bases))


def test_fasta():
    text = (
        '; comment\n>sp|P00001|X_YEAST A "b", c\nMKT AY\n\niak*\n>YAL001C TFC3 SGDID:S1\nMST\n'
        ">tr|A0A000|Y\nMA-D\n> NA\nMW\n>P00001\nMKTAYIAK\n>empty\n"
    )
    sequences = read_sequences(StringIO(text))
    assert sequences == {"P00001": "MKTAYIAK", "YAL001C": "MST", "A0A000": "MAD", "NA": "MW"}
    assert sequences.attrs["left_out"] == {"repeats of a sequence": 1, "no sequence": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">P1\nMK\n>P1\nMA", "line 3: 'P1' has a different sequence on line 1"),
        ("P1,MK\nP1,MA", "line 2: 'P1' has a different sequence on line 1"),
        (">P1\nMK\nMA>P2", "line 3: a sequence holds '>'"),
        (">\nMK", "line 1: the header has no name"),
        ("MKTAYIAK\nMKTAYIAK", "expected a FASTA header"),
        ("P1\nMKT\n>P2\nMA", "line 1: .* before the first header"),
    ],
)
def test_unusable_sequences(text, message):
    with pytest.raises(InputError, match=message):
        read_sequences(StringIO(text))
