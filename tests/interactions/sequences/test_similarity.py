import subprocess

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from ppilib.datasets import fetch_dip_core, fetch_hprd
from ppilib.errors import InputError
from ppilib.interactions import AMINO_ACIDS, filter_sequences, similar_pairs


def random_text(length, rng):
    return "".join(rng.choice(list(AMINO_ACIDS), length))


def mutate(text, identity, rng):
    letters = list(text)
    for i in rng.choice(len(text), round((1 - identity) * len(text)), replace=False):
        letters[i] = rng.choice([letter for letter in AMINO_ACIDS if letter != text[i]])
    return "".join(letters)


@given(st.integers(0, 1000))
def test_identity_is_that_of_an_unbanded_alignment(seed):
    rng = np.random.default_rng(seed)
    long = random_text(300, rng)
    short = mutate(long[20:100] + long[104:180] + "WWH" + long[180:260], 0.7, rng)
    aligner = PairwiseAligner(
        substitution_matrix=substitution_matrices.load("BLOSUM62"),
        open_gap_score=-11,
        extend_gap_score=-1,
        end_gap_score=0,
    )
    expected = max(best.counts().identities for best in aligner.align(long, short)) / len(short)
    (found,) = similar_pairs({"long": long, "short": short}).identity
    assert found == pytest.approx(expected, abs=0.01)


@given(st.integers(0, 1000), st.integers(1, 5), st.sampled_from([25, 40, 300]), st.booleans())
def test_an_isoform_is_found_however_much_it_skips(seed, skipped, gap, has_its_own_exon):
    rng = np.random.default_rng(seed)
    exons = [random_text(rng.integers(80, 120), rng) for _ in range(skipped + 1)]
    whole = "".join(exon + random_text(gap, rng) for exon in exons)
    own = "W" * 24 * has_its_own_exon
    isoform = exons[0][:40] + own + exons[0][40:] + "".join(exons[1:])
    (found,) = similar_pairs({"whole": whole, "isoform": isoform}).identity
    assert found == pytest.approx(1 - len(own) / len(isoform), abs=0.03)
    assert list(filter_sequences({"isoform": isoform, "whole": whole})) == ["whole"]


@pytest.mark.parametrize("length", [60, 150, 600])
def test_relatives_above_the_threshold_are_found_and_those_below_are_not(length):
    rng = np.random.default_rng(length)
    parents = {f"P{k}": random_text(length, rng) for k in range(60)}
    close = similar_pairs(parents, {k: mutate(text, 0.5, rng) for k, text in parents.items()})
    assert len(close) >= 59
    assert (close.a == close.b).all()
    assert similar_pairs(parents, {k: mutate(text, 0.3, rng) for k, text in parents.items()}).empty


def test_one_set_two_sets_and_none():
    rng = np.random.default_rng(0)
    text, other = random_text(100, rng), random_text(100, rng)
    family = {"part": text[10:70].lower() + "*", "other": other, "whole": text}
    assert similar_pairs(family).to_numpy().tolist() == [["part", "whole", 1.0]]
    across = similar_pairs(family, {"whole": text, "empty": ""})
    assert across[["a", "b"]].to_numpy().tolist() == [["part", "whole"], ["whole", "whole"]]
    assert list(similar_pairs({})) == ["a", "b", "identity"]
    assert similar_pairs(family, {}).empty
    assert filter_sequences({}) == {}


def test_only_a_kept_sequence_removes_another():
    rng = np.random.default_rng(0)
    a, b, c, d = (random_text(length, rng) for length in (140, 100, 80, 60))
    chain = {"last": c + d, "middle": b + c, "first": a + b}
    short = {"fifty": random_text(50, rng), "short": random_text(49, rng) + "*"}
    assert len(similar_pairs(chain)) == 2
    assert list(filter_sequences(chain | short)) == ["last", "first", "fifty"]
    assert len(filter_sequences(chain, identity=0.9)) == 3


@pytest.mark.parametrize("identity", [40, 0.2, float("nan")])
def test_identity_is_a_fraction(identity):
    with pytest.raises(InputError, match=r"identity .* \[0.4, 1\]"):
        filter_sequences({"a": AMINO_ACIDS * 3}, identity=identity)


@pytest.mark.parametrize("fetch", [fetch_dip_core, fetch_hprd])
def test_the_filter_agrees_with_cd_hit(fetch, real_data, program, tmp_path):
    # Relatives are often of like length, so a narrow range of lengths holds many.
    sequences = {name: text for name, text in fetch().sequences.items() if 100 <= len(text) <= 260}
    (tmp_path / "in").write_text("".join(f">{n}\n{text}\n" for n, text in sequences.items()))
    command = [program("cd-hit"), "-i", "in", "-o", "out", "-c", "0.4", "-n", "2"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with (tmp_path / "out").open() as file:
        theirs = {record.id for record in SeqIO.parse(file, "fasta")}
    assert len(sequences) - len(theirs) > 20
    assert len(theirs ^ set(filter_sequences(sequences))) <= 0.01 * len(sequences)
