# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-16)=
# # Your own data
#
# You have an interaction network, from a database or from your own screen. Which functions should you test for its uncharacterized proteins? Which of its edges are heterodimers? Which pairs should serve as negatives when you train a model? And how far can each answer be trusted?
#
# This chapter is a template for those questions. Set the paths below and run it, and you get a workbook of ranked predictions, each beside a held-out score and a baseline. Until you do, it runs on generated files. The text explains how to read each result and quotes none, so that it stays true for your data.
#
# **You need** a network file, and whichever you have of annotations, complexes, domains and sequences. The methods are those of {ref}`Chapter 6 <chapter-6>`, {ref}`Chapter 10 <chapter-10>` and {ref}`Chapter 14 <chapter-14>`, but you can use them before you have read how they work.
#
# **You will be able to** check that your files were read as you meant, judge from held-out data whether a ranking deserves an experiment, and decide how far down the ranking to go.

# %%
import tempfile
from contextlib import contextmanager
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from ppilib import (
    InputError,
    read_annotations,
    read_complexes,
    read_domains,
    read_network,
    read_sequences,
)
from ppilib.datasets import make_complexes, make_function_network, make_planted_motifs
from ppilib.dimers import (
    DimerPredictor,
    ProteinDisjointKFold,
    edge_folds,
    held_out_scores,
    label_pairs,
    precision_recall_f,
)
from ppilib.function import CommonestTerm, MajorityVote, StackedPredictor
from ppilib.interactions import (
    AMINO_ACIDS,
    CombinedPredictor,
    DegreeBaseline,
    PathCount,
    SequencePredictor,
    SignatureProduct,
    cross_validate_population,
    draw_protein_set,
    sample_negatives,
)
from ppilib.metrics import Ranking
from ppilib.pairs import require_overlap
from ppilib.plots import GRAY, agree, claim, show, table, use_style
from ppilib.workbook import write_workbook

use_style()

# %% [markdown]
# ## Your files
#
# To work on a copy of this chapter, run `ppilib init my-book` and open its notebook in Jupyter. It is in the new folder, under `notebooks/practice`. Replace `None` by the path of each file that you have, as in `NETWORK = "data/edges.tsv"`. A relative path starts from the notebook's folder. Only the network is required, and a section whose input is missing is skipped.
#
# | File | Examples | Gives |
# | --- | --- | --- |
# | Network | Edge list, BioGRID, MITAB, STRING | Samples of negatives |
# | Annotations | GAF, GPAD, protein and term | Function predictions |
# | Complexes | CORUM, ComplexTab, one complex a line | Dimer candidates |
# | Domains | HMMER, InterProScan, protein and domain | Better dimer candidates |
# | Sequences | FASTA, name and sequence | Interaction candidates |

# %%
SEED = 0

NETWORK = None
ANNOTATIONS = None
COMPLEXES = None
DOMAINS = None
SEQUENCES = None

NETWORK_OPTIONS = {}  # such as {"organism": 559292, "identifier": "systematic"}
ANNOTATION_OPTIONS = {}  # such as {"obo": "go-basic.obo", "aspect": "P"}
COMPLEX_OPTIONS = {}  # such as {"organism": 9606, "rename": "accession_to_symbol.tsv"}
DOMAIN_OPTIONS = {}  # such as {"columns": ["ORF", "Pfam"]}, to choose the protein and its domain
SEQUENCE_OPTIONS = {}  # such as {"sheet": "Table S2"}

NEW_PROTEINS = []  # names that have a sequence but no edge, and whose partners you seek
RESULTS = "results"  # each run on your files makes a new folder in here
FOLDS = 5
MAX_POPULATION = 2000  # proteins whose pairs are all scored
MAX_CANDIDATES = 1000  # dimers that the workbook lists

# %% [markdown]
# If no path is given, the next cell writes five files into `results/example`, beside this notebook, and replaces those of an earlier run. Open them to see what your own could look like. They overlay three generated networks on the same proteins: one with planted complexes, one whose edges tend to join proteins of one function, and one whose edges follow sequence motifs. Each signal is noise to the other two analyses, as in a real interactome. The scores that come out describe this toy and say nothing about biology.


# %% tags=["hide-input"]
def write_example(folder, n_proteins=600):
    weighted, complexes, domains = make_complexes(n_proteins, noise=1.0, seed=SEED)
    functional, terms = make_function_network(n_proteins, homophily=0.8, unknown=0.25, seed=SEED)
    motifs = make_planted_motifs(n_proteins, seed=SEED + 1)
    others = pd.concat([functional.edges[["a", "b"]], motifs.positives], ignore_index=True)
    others["weight"] = np.random.default_rng(SEED).lognormal(2.2, 0.6, len(others))
    edges, new = pd.concat([weighted.edges, others]), motifs.positives["a"].iloc[0]
    annotated = terms.stack()
    # One protein stays out of the network, and a third of the complexes out of the catalog.
    catalog = [members for n, members in enumerate(complexes.values()) if n % 3]
    texts = {
        "network.csv": edges[(edges["a"] != new) & (edges["b"] != new)].to_csv(index=False),
        "annotations.tsv": "".join(f"{p}\t{term}\n" for p, term in annotated.index[annotated]),
        "complexes.txt": "".join(" ".join(sorted(members)) + "\n" for members in catalog),
        "domains.tsv": "".join(f"{p}\t{d}\n" for p, found in domains.items() for d in found),
        "sequences.fasta": "".join(f">{p}\n{text}\n" for p, text in motifs.sequences.items()),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in texts], complexes, [new]


paths, new_proteins = [NETWORK, ANNOTATIONS, COMPLEXES, DOMAINS, SEQUENCES], NEW_PROTEINS
generated, parent = not any(paths), Path(RESULTS).expanduser()
if generated:
    folder = parent / "example"
    paths, planted_complexes, new_proteins = write_example(folder)
elif not NETWORK:
    raise InputError("every analysis needs a network: set NETWORK in the cell above")
else:
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{pd.Timestamp.now():%Y-%m-%d-%H%M}-", dir=parent))
    folder.chmod(parent.stat().st_mode)

# %% [markdown]
# Each analysis runs inside `with section(...)`. When it ends, the workbook is saved with all the tables so far. If it fails, the cause is printed and goes into a sheet named Problems, and the next analysis runs.

# %% tags=["hide-input"]
results, problems = {}, {}


@contextmanager
def section(name):
    problems.pop(name, None)
    try:
        yield
    except Exception as error:
        problems[name] = f"{type(error).__name__}: {error}"
        print(f"{name} failed. {problems[name]}")
    sheets = {title: rows.head(10**6) for title, rows in results.items()}
    if problems:
        sheets["Problems"] = pd.DataFrame(problems.items(), columns=["Section", "Cause"])
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        write_workbook(Path(draft, "results.xlsx"), sheets)
        Path(draft, "results.xlsx").replace(folder / "results.xlsx")


# %% [markdown]
# ## Were the files read as you meant?
#
# The readers know the databases' formats. They read any other table only if its columns leave no doubt, and otherwise show its first rows and the option that would settle it. The {ref}`guide to files <files>` lists the formats and options. Four choices deserve a thought.
#
# **Names.** One protein has a gene symbol, a systematic name, a UniProt accession and more, and all your files must end up with the same kind. Where a format offers several, the option `identifier` chooses. Where it does not, `rename` translates, by a dictionary or a file of two columns such as UniProt's ID mapping gives. A mismatch is a common reason for a poor result, and a partial one is worse than a total one, because everything still runs. A protein whose annotations are filed under another name simply looks unknown.
#
# **Organism.** A database's download usually holds several organisms, even when its name mentions one. Set `organism` to the NCBI *taxon* number of yours, such as 9606 for humans. Yeast appears as 559292 in some databases and as 4932 in others; a list keeps both.
#
# **Evidence.** Some annotations were themselves inferred from interactions; the Gene Ontology marks them *IPI*. Predicting them from a network is circular, so the reader leaves them out wherever a file gives the evidence. Terms that name a complex are nearly as circular, so the biological process aspect, `"P"`, makes the fairest test.
#
# **Kind of link.** The same circle can run the other way. STRING's ordinary links come partly from pathway databases and from the literature, so they already encode the functions that we hide. Use its physical links, or keep only the experimental evidence with the option `weight`.


# %%
def describe(what, content, names):
    remarks = [f"{reason}: {count:,}" for reason, count in content.attrs["left_out"].items()]
    files.append(
        {
            "File": what,
            "Proteins": len(set(names)),
            "Share of network": network.proteins.isin(set(names)).mean(),
            "Rows left out, and notes": "; ".join(remarks + content.attrs["notes"]) or "none",
        }
    )
    results["Files"] = pd.DataFrame(files)


def read(what, reader, path, options, names=list):
    if path:
        with section(f"Reading the {what}"):
            content = reader(path, **{"quiet": True} | options)
            require_overlap(network.proteins, names(content), ("the network", f"the {what}"))
            describe(what, content, names(content))
            return content


files, network = [], read_network(paths[0], **{"quiet": True} | NETWORK_OPTIONS)
describe("network", network, network.proteins)
annotations = read("annotations", read_annotations, paths[1], ANNOTATION_OPTIONS, lambda a: a.index)
complexes = read(
    "complexes", read_complexes, paths[2], COMPLEX_OPTIONS, lambda c: set().union(*c.values())
)
domains = read("domains", read_domains, paths[3], DOMAIN_OPTIONS)
sequences = read("sequences", read_sequences, paths[4], SEQUENCE_OPTIONS)
print(network)

# %% tags=["hide-input"]
table(
    results["Files"],
    "tab-own-files",
    caption="What was read. The share is that of the network's proteins which the file mentions.",
    formats="{:.0%}",
    index=False,
)

# %% [markdown]
# Read this table before any other. Is the number of proteins about what you expected? Do the reasons for leaving out rows make sense? Sequences should cover nearly all of the network, whereas annotations and complexes cover only what is known. A file that shares hardly any names with the network is set aside, with examples from each.

# %% [markdown] tags=["question"]
# **Quick question.** Your annotations name half of the proteins by symbol, like the network, and the other half by accession. What happens?
#
# 1. The reader refuses the file.
# 2. The second half are treated as proteins with none of the functions.
# 3. Everything runs, and the second half are listed as unknown.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Each row is a valid name and term, and enough names match the network.
# 2. **No.** A protein without a term is unknown. It never serves as a negative example.
# 3. **Yes.** Only the low share of the network gives it away, and `rename` cures it.
#
# </details>

# %% [markdown]
# ## How far down a list to go
#
# Every analysis below ends in a ranked list, and you can afford to test only its top. So we want the precision among the top $k$. Hide the answers for cases whose answers are known, rank those cases by the model's score, and let $y_{(r)}$ be 1 if the prediction at rank $r$ was right and 0 if not. Then
#
# $$
# P_k = \frac{1}{k} \sum_{r=1}^{k} y_{(r)} .
# $$ (eq-own-precision)
#
# At the bottom of the list, $P_k$ equals the share of all cases that are right, which is what a random order gives at every $k$. A useful model starts well above that level. The *average precision* summarizes the curve: it is the mean of $P_k$ over the ranks $k$ at which $y_{(k)} = 1$. For five cases with the outcomes right, wrong, right, right and wrong, $P_k$ runs through $1$, $1/2$, $2/3$, $3/4$ and $3/5$, and the average precision is $(1 + 2/3 + 3/4)/3$.


# %%
def precision_curve(scores, outcomes):
    """Return P_k for k = 1, 2, ...; cases of equal score share their outcomes."""
    cases = pd.DataFrame({"score": np.asarray(scores), "right": np.asarray(outcomes, dtype=float)})
    cases = cases.sort_values("score", ascending=False)
    right = cases.groupby("score")["right"].transform("mean")
    return right.cumsum().to_numpy() / np.arange(1, len(cases) + 1)


toy_scores, toy_right = np.array([0.9, 0.8, 0.6, 0.4, 0.1]), np.array([1, 0, 1, 1, 0]) == 1
toy_curve = precision_curve(toy_scores, toy_right)
toy_ranking = Ranking.from_scores(toy_scores[toy_right], toy_scores[~toy_right])
agree("The curve, by code and by hand", toy_curve, [1, 1 / 2, 2 / 3, 3 / 4, 3 / 5])
by_libraries = toy_ranking.average_precision, average_precision_score(toy_right, toy_scores)
agree("Average precision, by code and by hand", toy_curve[toy_right].mean(), 29 / 36)
agree("The same, by ppilib and by scikit-learn", by_libraries, 29 / 36)


# %% tags=["hide-input"]
def show_curves(curves, name, *, cases, chance, caption):
    fig, ax = plt.subplots(figsize=(6.0, 3.2))
    for (label, curve), style in zip(curves.items(), ("-", "--", "-."), strict=False):
        ax.plot(np.arange(1, len(curve) + 1), curve, style, label=label)
    ax.axhline(chance[1], color=GRAY, linestyle=":", label=chance[0])
    ax.set(xlabel=f"Number $k$ of {cases}, best first", ylabel="Precision $P_k$")
    ax.set(xscale="log", ylim=(0, 1.03))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    fig.legend(loc="outside upper center", ncols=4)
    alt = f"Curves of held-out precision against the number of top-ranked {cases}."
    show(fig, name, caption=caption, alt=alt)


# %% [markdown]
# The left end of such a curve rests on a handful of cases, so expect it to jump about. And the curve describes cases like the held-out ones. Each section says how the cases that you care about differ from those.
#
# ## Which functions to test?
#
# We use every term, and learn each aspect of the Gene Ontology on its own: a protein with a known location can still be unknown among the processes. Cross-validation hides the terms of some known proteins at a time and gives two measures. *Accuracy* is how often the most probable term is right, which in a whole ontology is easy, since vague terms nearly always are. *Right bits* credit a protein's first suggestion, when it is right, with its *information*: one bit for a term that half of the known proteins have, two for a quarter, and so on ({ref}`Chapter 6 <chapter-6>`).
#
# Three models take part. The commonest term ignores the network. The vote of {ref}`Chapter 1 <chapter-1>` asks a protein's neighbors. The stacked model looks further afield, and it makes the final predictions.


# %%
if annotations is None:
    print("Skipped: this needs ANNOTATIONS.")
else:
    terms = annotations[annotations.index.isin(network.proteins)]
    terms = terms.loc[:, terms.any()]
    stacked = StackedPredictor(seed=SEED)
    with section("Testing function models"):
        models = {"Commonest term": CommonestTerm(), "Vote": MajorityVote(), "Stacked": stacked}
        held_out = {
            name: model.cross_validate(network, terms, folds=FOLDS, seed=SEED)
            for name, model in models.items()
        }
        results["Function scores"] = pd.DataFrame(
            [(name, found.accuracy, *found.bits) for name, found in held_out.items()],
            columns=["Model", "Accuracy", "Right bits", "From", "To"],
        )
        table(
            results["Function scores"],
            "tab-own-function-scores",
            caption=f"Held-out results on {len(terms):,} proteins and {terms.shape[1]:,} terms, with 95% intervals for the right bits.",
            formats="{:.2f}",
            index=False,
        )

# %% [markdown]
# Compare the right bits of the vote and the stacked model with those of the commonest term. If the intervals overlap, the network may know little about these terms, as we found for the fly in {ref}`Chapter 5 <chapter-5>`.
#
# Now we fit on all known proteins. In each aspect, `predict` lists up to three terms for every protein that has none there: terms that are specific as well as probable, none implied by another. To see how far down this list to go, we also make it for a fifth of the known proteins, with their terms hidden.

# %%
if annotations is not None:
    with section("Predicting functions"):
        ranked = stacked.fit(network, terms).predict(top=3).drop(columns="score")
        results["Functions"] = ranked.sort_values("probability", ascending=False, kind="stable")

        hidden = terms.sample(frac=0.2, random_state=SEED)
        trial = stacked.fit(network, terms.drop(hidden.index)).predict(hidden.index)
        has = {(hidden.index[i], hidden.columns[j]) for i, j in np.argwhere(hidden.to_numpy())}
        # A suggestion can be checked only in an aspect in which the protein has some term.
        checkable = {(p, terms.attrs["aspects"].get(term, "")) for p, term in has}
        trial = trial[[case in checkable for case in zip(trial.protein, trial.aspect, strict=True)]]
        right = [case in has for case in zip(trial.protein, trial.term, strict=True)]
        function_curve = precision_curve(trial["probability"], right)

# %% tags=["hide-input"]
if "Functions" in results and "Predicting functions" not in problems:
    best = results["Functions"].head(6)
    table(
        best.assign(term=best["name"].where(best["name"].fillna("") != "", best["term"]))[
            ["protein", "term", "probability", "information", "support"]
        ],
        "tab-own-functions",
        caption="The most probable suggestions. Information is in bits, and the support lists nearby proteins that have the term.",
        formats="{:.2f}",
        index=False,
    )
    show_curves(
        {"Stacked": function_curve},
        "fig-own-functions",
        cases="suggestions",
        chance=("The same, in random order", function_curve[-1]),
        caption="How often a held-out protein's first suggestion is right, from the most probable down.",
    )

# %% [markdown]
# Start from the supporting proteins, which tell you why a term was suggested. The probabilities were learned from known proteins, which in real networks have been studied more and have more partners than unknown ones, so expect them to be somewhat too high. And "unknown" means only that your file, after its filters, gives the protein no term in that aspect: look a candidate up before you plan an experiment.

# %% [markdown] tags=["question"]
# **Quick question.** With the whole ontology, guessing the commonest term has an accuracy of 0.9 and earns almost no right bits. What follows?
#
# 1. That term is too general to be worth predicting.
# 2. No model can improve much on the guess.
# 3. The annotations have leaked into the network.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** A term that nine proteins in ten have carries 0.15 bits.
# 2. **No.** Accuracy has little room left, but specific terms carry several bits each.
# 3. **No.** The guess never looks at the network.
#
# </details>

# %% [markdown]
# ## Which edges are heterodimers?
#
# Your catalog of complexes labels some of the edges, by the rule of {ref}`Chapter 9 <chapter-9>`: an edge is a dimer if its two proteins form a complex of their own, and is not if they lie inside a larger one. If only two members of a complex could be named, their edge gets no label. Most edges are neither, and your candidates come from those. So, as in {ref}`Chapter 10 <chapter-10>`, we test on *all* edges, with the labeled ones in folds that share no protein. The baseline is the formula $w_{ab} / \sqrt{s_a s_b}$, where $w_{ab}$ is the weight of the edge and $s_a$ the summed weight of protein $a$'s edges.

# %%
if not complexes:
    print("Skipped: this needs COMPLEXES.")
else:
    dimer_model, edges = DimerPredictor(network, domains, seed=SEED), network.edges
    with section("Testing the dimer model"):
        examples = label_pairs(network, complexes)
        y = examples["label"]
        folds = edge_folds(network, examples, y, n_splits=FOLDS, seed=SEED)
        strength = network.adjacency.sum(axis=1)[network.ends].prod(axis=1)
        scores = {
            "Dimer model": held_out_scores(
                dimer_model, examples, y, folds, tested=edges, method="dimer_probability"
            ),
            "Formula": (edges["weight"] / np.sqrt(strength)).fillna(0).to_numpy(),
            "Random order": np.zeros(len(edges)),
        }
        is_dimer = (edges.merge(examples, how="left")["label"] == 1).to_numpy()
        rankings = {n: Ranking.from_scores(s[is_dimer], s[~is_dimer]) for n, s in scores.items()}
        results["Dimer scores"] = pd.DataFrame(
            [(name, ranking.average_precision) for name, ranking in rankings.items()],
            columns=["Model", "Average precision"],
        )

# %% tags=["hide-input"]
if "Dimer scores" in results:
    table(
        results["Dimer scores"],
        "tab-own-dimer-scores",
        caption=f"Held-out results for {is_dimer.sum():,} cataloged dimers among all {len(edges):,} edges.",
        index=False,
    )
    show_curves(
        {name: precision_curve(scores[name], is_dimer) for name in ("Dimer model", "Formula")},
        "fig-own-dimers",
        cases="edges",
        chance=("Random order", is_dimer.mean()),
        caption="The share of cataloged dimers among the top-ranked edges, each scored while it was held out.",
    )

# %% [markdown]
# The model is worth using if its curve lies above the formula's over the range of $k$ that you can afford. Both may start low, because a dimer that the catalog lacks counts as a mistake. With a few dozen dimers or fewer, one edge moves these numbers by several points. With very few complexes the folds cannot be made at all, and the list below is then untested.
#
# :::{dropdown} If you already know that a pair shares a complex
# Then the only question is whether the complex has more members, and `predict` answers it. The folded cell below tests that on the labeled edges alone, beside their weights. Its scores are higher, because the question is easier, and they do not apply to the candidates.
# :::

# %% tags=["hide-cell"]
if "Dimer scores" in results:
    with section("Testing within complexes"):
        disjoint = ProteinDisjointKFold(FOLDS, seed=SEED).split(examples, y)
        within = held_out_scores(dimer_model, examples, y, disjoint)
        orders = {"dimer model": within, "edge weight": examples.merge(edges)["weight"]}
        measures = {
            f"Average precision, {n}": average_precision_score(y, s) for n, s in orders.items()
        }
        measures["Average precision, random order"] = y.mean()
        for name, value in precision_recall_f(y, within > 0).items():
            measures[f"{name.capitalize()} of the model's calls"] = value
        results["Within complexes"] = pd.DataFrame(measures.items(), columns=["Measure", "Value"])
        table(results["Within complexes"], formats="{:.2f}", index=False)

# %% [markdown]
# We now fit on all the labeled edges, and keep the best of the rest.

# %%
if complexes:
    with section("Ranking dimers"):
        examples = label_pairs(network, complexes)
        ranked = dimer_model.fit(examples, examples["label"]).rank_edges()
        candidates = ranked.merge(label_pairs(network, complexes, others=True))
        # A pair that the catalog lists is no candidate, even if it has no label.
        listed = set(map(frozenset, complexes.values()))
        candidates = candidates[~candidates[["a", "b"]].apply(frozenset, axis=1).isin(listed)]
        cataloged = set().union(*complexes.values())
        candidates["in catalog"] = candidates[["a", "b"]].isin(cataloged).sum(axis=1)
        results["Dimers"] = candidates.head(MAX_CANDIDATES)
        table(
            results["Dimers"].head(6),
            "tab-own-dimers",
            caption="The best candidates among the unlabeled edges. The last column counts how many of the two proteins are in some complex of the catalog.",
            formats="{:.2f}",
            index=False,
        )

# %% [markdown]
# The score is the chance that a catalog like yours would list the edge as a dimer. The candidates in this list are the very edges that the test above counted as mistakes. So the test understates the precision of the whole ranking, and it cannot say how many of the candidates are real.

# %% [markdown] tags=["question"]
# **Quick question.** Why not test the dimer model on the labeled edges alone?
#
# 1. They are too few for five folds.
# 2. All of them lie within complexes, and most candidates do not.
# 3. Their labels are less reliable than those of the other edges.
#
# <details><summary>Answers</summary>
#
# 1. **No.** A usual catalog labels thousands.
# 2. **Yes.** They are a biased sample, so a precision measured on them does not carry over.
# 3. **No.** The other edges have no labels at all.
#
# </details>

# %% [markdown]
# ## Which interactions are missing?
#
# As in {ref}`Chapter 14 <chapter-14>`, we deal *every* pair into folds, so that each is scored once by a model that never saw it. Two baselines need only the network: the degrees, and the count of paths of length three. With sequences we add two models that read only them, M1 of {ref}`Chapter 11 <chapter-11>` and our own, and the combined model, which uses both. To keep the run short, a network of more than `MAX_POPULATION` proteins is cut down to a random set of that many, and the candidates come from that set alone. Raise the limit to search the whole network, bearing in mind that the number of pairs grows with its square.

# %%
positives, usable = network.edges[["a", "b"]], {}
models = {"Degree baseline": DegreeBaseline(), "Path count": PathCount()}
if sequences:
    usable = {p: text for p, text in sequences.items() if sum(map(text.count, AMINO_ACIDS)) >= 10}
    positives = positives[positives.isin(list(usable)).all(axis=1)]
    print(f"{len(positives):,} edges join two sequences of ten or more standard residues.")

with section("Screening all pairs"):
    population = positives
    if population.stack().nunique() > MAX_POPULATION:
        population = draw_protein_set(population, MAX_POPULATION, seed=SEED)
    if sequences:
        used = {name: usable[name] for name in population.stack().unique()}
        models["M1"] = SignatureProduct(used)
        models["Sequences"] = SequencePredictor(used, seed=SEED)
        models["Combined"] = CombinedPredictor(used, seed=SEED)
    screens, rows = {}, []
    for name, model in models.items():
        screens[name] = found = cross_validate_population(model, population, folds=FOLDS, seed=SEED)
        n_pairs = found.folds[["positives", "negatives"]].sum().sum()
        top = min(100, n_pairs)
        rows += [(name, *found.folds[["auc", "average_precision"]].mean(), found.precision_at(top))]
        results["Interaction scores"] = pd.DataFrame(
            rows, columns=["Model", "AUC", "Average precision", f"Precision in top {top}"]
        )
    winner = max(screens, key=lambda name: screens[name].folds["average_precision"].mean())
    results["Interactions"] = screens[winner].pairs.query("label == 0")[["a", "b", "score"]]

# %% tags=["hide-input"]
if "Interactions" in results:
    table(
        results["Interaction scores"],
        "tab-own-interaction-scores",
        caption=f"Held-out results on all {n_pairs:,} pairs of {population.stack().nunique():,} of the network's {len(network):,} proteins. A random order has an AUC of 0.5 and a precision of {len(population) / n_pairs:.4f}.",
        index=False,
    )
    table(
        results["Interactions"].head(6),
        "tab-own-interactions",
        caption=f"The best-scoring pairs that are not in the network, by the model of highest average precision ({winner}).",
        formats="{:.2f}",
        index=False,
    )

# %% [markdown]
# Look at the precision before the AUC, since it reflects how rare interactions are among all pairs, and the AUC does not. A model that does not beat the degree baseline has shown only that it can find hubs. The top-scoring pairs that the network lacks are the candidates for missing interactions, and the best thousand are kept. The table's precision is for finding hidden *known* interactions, so the candidates' may be much lower. And nearly all these pairs have both proteins in the training network, so the scores say nothing about proteins outside it.
#
# ## What does a new protein bind?
#
# A protein with no known edge needs a test of its own, and a baseline of its own: the *hubs*, the proteins with the most partners. That list is the same for every new protein, and it is hard to beat. We remove up to a hundred proteins with all their edges, fit on the rest, and ask how many of the ten best suggestions for each are true partners.


# %%
def partner_scores(known, newcomers):
    """Score each newcomer against each protein of `known`, by the model and by degree."""
    degree = known.stack().value_counts().sort_index()
    model = CombinedPredictor({name: usable[name] for name in degree.index}, seed=SEED)
    model.fit(known, np.ones(len(known)))
    pairs = pd.MultiIndex.from_product([newcomers, degree.index], names=["new", "partner"])
    pairs = pairs.to_frame(index=False)
    scores = model.decision_function(pairs, sequences={name: usable[name] for name in newcomers})
    return pairs.assign(Combined=scores, Hubs=pairs["partner"].map(degree))


def best_ten(pairs, by):
    return pairs.sort_values(by, ascending=False, kind="stable").groupby("new").head(10)


if not sequences:
    print("Skipped: this needs SEQUENCES.")
else:
    with section("Testing on new proteins"):
        linked = pd.Series(sorted(positives.stack().unique()))
        removed = linked.sample(min(100, len(linked) // 5), random_state=SEED).tolist()
        trial = partner_scores(positives[~positives.isin(removed).any(axis=1)], removed)
        truth = set(map(frozenset, positives.to_numpy()))
        trial["right"] = [frozenset(pair) in truth for pair in trial[["new", "partner"]].to_numpy()]
        shares = {
            by: best_ten(trial, by).groupby("new")["right"].mean() for by in ("Hubs", "Combined")
        }
        results["New protein scores"] = pd.DataFrame(
            [(by, share.mean(), share.sem()) for by, share in shares.items()],
            columns=["Ranking", "Precision in top 10", "Standard error"],
        )
        table(
            results["New protein scores"],
            "tab-own-new-scores",
            caption=f"True partners among the ten best suggestions, as a mean over {len(removed)} removed proteins.",
            index=False,
        )

# %% [markdown]
# If the hubs do as well as the model, the model has not shown that it learns anything from your protein's sequence. Use its scores only to order the partners, and judge the list by the table above. Here are both lists for the proteins in `NEW_PROTEINS`, from a fit on the whole network.

# %%
if sequences and new_proteins:
    with section("Partners of new proteins"):
        if unfit := [
            name for name in new_proteins if name not in usable or name in network.proteins
        ]:
            raise InputError(f"NEW_PROTEINS must have a sequence and no edge, unlike {unfit}")
        pairs = partner_scores(positives, list(new_proteins))
        lists = [
            best_ten(pairs, by).sort_values("new", kind="stable") for by in ("Combined", "Hubs")
        ]
        results["New partners"] = pd.DataFrame(
            {
                "New protein": lists[0]["new"].to_numpy(),
                "By the model": lists[0]["partner"].to_numpy(),
                "Score": lists[0]["Combined"].to_numpy(),
                "By degree": lists[1]["partner"].to_numpy(),
            }
        )
        table(
            results["New partners"].head(6),
            "tab-own-new-partners",
            caption="The first suggestions for a new protein, beside the hubs.",
            formats="{:.2f}",
            index=False,
        )

# %% [markdown]
# ## Negatives for a model of your own
#
# {ref}`Chapter 12 <chapter-12>` showed that training and testing call for different negatives. A *random* sample stands for the population of pairs, so it is the one to test on. In a *balanced* sample each protein occurs as often as among the positives, which keeps a model from learning only which proteins are hubs. We draw one of each, as large as the network. Neither holds a known interaction, a self pair or a repeat.

# %%
with section("Drawing negatives"):
    for method in ("random", "balanced"):
        negatives = sample_negatives(network.edges[["a", "b"]], method, seed=SEED)
        results[f"{method.capitalize()} negatives"] = negatives
        print(f"Drew {len(negatives):,} {method} negatives.")

# %% [markdown]
# These pairs are presumed not to interact, and a few of them will. The balanced sample is for a final fit on the whole network. Do not split it for a test: a protein with extra positives in training would then have extra negatives in the test, and a model can score below chance. `ppilib split` splits first and balances afterwards ({ref}`Chapter 15 <chapter-15>`).
#
# ## The results
#
# Every table is now in one workbook, in a folder beside this notebook, where Jupyter's file browser can reach it. We avoid CSV files because a spreadsheet that opens one guesses the type of each cell. It turns the gene SEPT2 into a date and the identifier 007 into the number 7, and it runs a cell that begins with an equals sign. In the workbook, names are stored as text. Each run on your files makes a new folder, so no earlier result is overwritten. The same tables are in the dictionary `results`, for further work in Python.

# %% tags=["hide-input"]
print("The workbook is", (folder / "results.xlsx").as_posix())
for name, cause in problems.items():
    print(f"{name} failed. {cause}")
table(
    pd.DataFrame([(name, len(rows)) for name, rows in results.items()], columns=["Sheet", "Rows"]),
    "tab-own-sheets",
    caption="The tables of results. A sheet takes the first million rows of its table.",
    index=False,
)

# %% tags=["hide-cell"]
# We know the truth of the example, so we can check that each analysis finds what was planted.
claim(not (generated and problems), "every analysis runs on the generated files.")
if generated and not problems:
    ours, guess = held_out["Stacked"], held_out["Commonest term"]
    claim(
        [ours.estimate.low > guess.estimate.high, ours.bits.low > guess.bits.high],
        "edges tend to join proteins of one function.",
    )
    dimers = [members for members in planted_complexes.values() if len(members) == 2]
    planted = np.array([{a, b} in dimers for a, b in results["Dimers"][["a", "b"]].to_numpy()])
    claim(planted[:50].mean() > 5 * planted.mean(), "the dimers that the catalog lacks rank high.")
    claim(
        screens["Combined"].precision_at(100) > screens["Degree baseline"].precision_at(100),
        "the generated edges follow more than degree.",
    )

# %% [markdown]
# ## Takeaways
#
# - Check what was read before you look at what was predicted. Mismatched names can spoil a result without raising an error.
# - A score means something only beside a baseline: the commonest term, the formula of weights, the paths, the hubs.
# - Choose how many predictions to test from the held-out precision among the top $k$, and ask how your candidates differ from the held-out cases.
# - Test on random negatives or on all pairs. Balance only the training negatives, and only after splitting.
# - If you try many settings and keep the best, its cross-validated score is too high. Report how many you tried.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% tags=["setup"]
# isort: split
from io import StringIO

from ppilib import read_network

# %% [markdown] tags=["exercise"]
# ### Read what you meant
#
# *Level: basic. Time: 10 minutes.*
#
# STRING writes a protein as `4932.YAL001C`, with its organism in front, and scores each link from 0 to 1,000. Your annotations use names such as `YAL001C`. Write `confident_links`, which reads a STRING file with `read_network` and returns the network's `edges` table, with such names and only the links whose combined score is 700 or more. Of that function's options, `identifier=` chooses between names with the organism (`"string"`) and without (`"bare"`), `min_score=` sets a cutoff, and `quiet=True` silences the count of rows left out.


# %% tags=["blank"]
def confident_links(file):
    """Return the edges table of the confident links."""
    return ...


# %% tags=["check", "raises-exception"]
links = StringIO(
    "protein1 protein2 combined_score\n"
    "4932.YAL001C 4932.YBR123C 700\n4932.YBR123C 4932.YAL001C 700\n4932.YAL001C 4932.YDR362C 400\n"
)
expect(
    confident_links(links),
    np.array([["YAL001C", "YBR123C", 700.0]], dtype=object),
    "Return network.edges, with bare names and a cutoff in the file's own units.",
)


# %% tags=["mistake"]
# A tempting wrong answer: it takes the scores to run from 0 to 1, and so keeps every link.
def confident_links(file):
    return read_network(file, identifier="bare", min_score=0.7, quiet=True).edges


# %% [markdown] tags=["solution"]
# The cutoff is in the file's own units. STRING lists each link in both directions, and the network keeps it once.


# %% tags=["solution"]
def confident_links(file):
    return read_network(file, identifier="bare", min_score=700, quiet=True).edges


print(confident_links(StringIO("protein1 protein2 combined_score\n4932.YAL001C 4932.YBR123C 900")))

# %% tags=["hidden"]
links = StringIO("protein1 protein2 combined_score\n9606.E2 9606.E1 999\n9606.E1 9606.E3 699\n")
expect(
    confident_links(links),
    np.array([["E1", "E2", 999.0]], dtype=object),
    "It should work for any organism, and leave out a score of 699.",
)


# %% [markdown] tags=["exercise", "in-page"]
# ### Translate the names
#
# *Level: intermediate. Time: 15 minutes.*
#
# Your edges use one kind of name and your other files another. A dictionary maps each old name to a new one. Some old names are missing from it, and several may map to the same new name. Write `translate`, which returns the sorted list of edges under the new names. Each edge should be a tuple with its names in alphabetical order. Leave out edges that cannot be translated, and make sure that the result has no repeat and no self pair.


# %% tags=["blank"]
def translate(edges, new_name):
    """Return the sorted, distinct edges under their new names."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    translate(
        [("p1", "p2"), ("p3", "p1"), ("p2", "p3"), ("p3", "p4"), ("p5", "p3")],
        {"p1": "B", "p2": "B", "p3": "A", "p5": "C"},
    ),
    [("A", "B"), ("A", "C")],
    "Both p1 and p2 become B. What happens to their edges?",
)


# %% tags=["mistake"]
# A tempting wrong answer: it forgets that two names can become one.
def translate(edges, new_name):
    known = [(a, b) for a, b in edges if a in new_name and b in new_name]
    return sorted(tuple(sorted((new_name[a], new_name[b]))) for a, b in known)


# %% [markdown] tags=["solution"]
# Translating can create defects that the original did not have. Two *isoforms*, variants made from one gene, become one protein, so an edge between them becomes a self pair, and their edges to a common partner become repeats. That is why names must be translated before a data set is split, and never after. The readers' option `rename` does all this as it reads.


# %% tags=["solution"]
def translate(edges, new_name):
    known = [{new_name[a], new_name[b]} for a, b in edges if a in new_name and b in new_name]
    return sorted({tuple(sorted(pair)) for pair in known if len(pair) == 2})


print(translate([("p1", "p2"), ("p3", "p1"), ("p2", "p3")], {"p1": "B", "p2": "B", "p3": "A"}))

# %% tags=["hidden"]
expect(
    translate(
        [("x", "y"), ("y", "x"), ("z", "w"), ("x", "x"), ("z", "y")], {"x": "Q", "y": "P", "z": "R"}
    ),
    [("P", "Q"), ("P", "R")],
    "An edge may come in both directions, or join a protein to itself.",
)


# %% [markdown] tags=["exercise", "in-page"]
# ### How many to test
#
# *Level: intermediate. Time: 15 minutes.*
#
# You are given held-out outcomes, 1 for right and 0 for wrong, ordered from the highest score down. Write `longest_list`, which returns the largest $k$ whose precision $P_k$, the mean of the first $k$ outcomes, is at least `goal`, or 0 if there is none.


# %% tags=["blank"]
def longest_list(outcomes, goal):
    """Return the largest k whose precision reaches the goal."""
    return ...


# %% tags=["check", "raises-exception"]
expect(longest_list([1, 0, 1, 1, 0, 0], 0.75), 4, "Work out the precision at every k by hand.")
expect(longest_list([0, 0, 1], 0.5), 0, "Return 0 if no list reaches the goal.")


# %% tags=["mistake"]
# A tempting wrong answer: it stops at the first dip, though precision can recover.
def longest_list(outcomes, goal):
    precision = np.cumsum(outcomes) / np.arange(1, len(outcomes) + 1)
    return int(np.cumprod(precision >= goal).sum())


# %% [markdown] tags=["solution"]
# Precision does not fall steadily, so we look at every $k$. Carry over to new cases the score at that rank, and not $k$ itself, since their list has another length. Because we picked the last point at which a noisy curve touches the goal, the precision on new cases will tend to fall a little short of it.


# %% tags=["solution"]
def longest_list(outcomes, goal):
    k = np.arange(1, len(outcomes) + 1)
    return int(k[np.cumsum(outcomes) / k >= goal].max(initial=0))


print(longest_list([1, 0, 1, 1, 0, 0], 0.75))

# %% tags=["hidden"]
expect(longest_list([0, 1, 1, 0, 1, 1, 0, 0], 0.6), 6, "The list may start below the goal.")
expect(longest_list([1, 1, 1], 1.0), 3, "The whole list may reach the goal.")


# %% [markdown] tags=["exercise"]
# ### A network that knows the answers
#
# *Level: basic. Time: 10 minutes.*
#
# A colleague predicts Gene Ontology terms from STRING's ordinary links, and finds a much higher cross-validated accuracy than with the physical interactions of BioGRID. STRING's combined score includes evidence from curated pathway databases and from proteins that are mentioned together in papers. Why might the accuracy not hold for uncharacterized proteins? Propose a fairer test.

# %% [markdown] tags=["solution"]
# Two proteins are listed in one pathway, or discussed in one paper, largely because their functions are known. Cross-validation hides a protein's terms but keeps the edges that were derived from them, so the answer is still in the input. An uncharacterized protein has no such edges. One remedy is to keep only experimental evidence, with `weight="experiments"` on STRING's full links file. A stronger one is a test in time: take an old release of both the network and the annotations, and score the proteins that were first annotated later.

# %% [markdown] tags=["exercise"]
# ### The best of twenty
#
# *Level: advanced. Time: 20 minutes.*
#
# You run this chapter with 20 combinations of score cutoff and evidence codes, and report the best accuracy. Suppose that all 20 have the same true accuracy of 0.5, that each is measured on 400 proteins, and that the measurements are independent and nearly normal.
#
# 1. What is the standard error of one measurement?
# 2. What is the probability that the best of the 20 exceeds 0.54? The standard normal distribution function has $\Phi(1.6) = 0.945$.
# 3. Are the measurements really independent? How would you get an honest score for the chosen combination?

# %% [markdown] tags=["solution"]
# 1. It is $\sqrt{0.5 \cdot 0.5 / 400} = 0.025$.
# 2. The value 0.54 lies 1.6 standard errors above the truth. One measurement stays below it with probability 0.945, and all 20 do with probability $0.945^{20} \approx 0.32$. So about two times in three you would report a gain of four points that does not exist.
# 3. They share proteins and most edges, so they are positively correlated, and the bias is smaller than this. It is still there. Set aside some known proteins before you try anything, choose the combination without them, and score them once.

# %% [markdown]
# ## Further reading
#
# The Gene Ontology Consortium describes the three aspects and the evidence codes {cite:p}`go2004`. Park and Marcotte show why pairs with a new protein need a test of their own {cite:p}`park2012`. The {ref}`guide to files <files>` says what each reader leaves out, and why.
#
# ## References
