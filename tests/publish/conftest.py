"""A book of two small chapters, built with the real book's settings."""

import shutil

import pytest

from ppilib.publish.sources import installed_root

HEADER = """# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---
"""
PLAIN = r"""
# %% [markdown]
# (chapter-1)=
# # Halves
#
# $$
# h = x / 2
# $$ (eq-half)

# %%
import matplotlib.pyplot as plt
import pandas as pd

from ppilib.plots import show, slider, table, verdict

half = 0.5


def draw(slope):
    fig, ax = plt.subplots(figsize=(3, 2))
    ax.plot([0, slope])
    return fig


show(draw(1), "fig-line", caption="A line, $h$.", alt="A rising line.")
slider(draw, [1, 2, 3], "fig-slope", label="Slope", caption="Any line.", alt="A line.")
table(pd.DataFrame({"$h$": [half]}, index=["<b>|*x*"]), "tab-half", caption="The half.")
verdict("best2004", "Table 1", theirs="a third", ours=f"{half}", data="toy", outcome="partly")
print("after the table")

# %% [markdown]
# A half is {eval}`f"{half:.0%}"`: see {numref}`fig-line`, {numref}`tab-half`, {cite:t}`best2004`.
#
# ## Exercises

# %% tags=["setup"]
from ppilib.exercises import expect

# %% [markdown] tags=["exercise"]
# ### Halve
#
# *Level: basic. Time: 2 minutes.*
#
# Write {eq}`eq-half` from {ref}`Chapter 1 <chapter-1>` as code.

# %% tags=["blank"]
def halve(x):
    return ...

# %% tags=["mistake"]
def halve(x):
    return x // 2  # flooredanswer

# %% [markdown] tags=["solution"]
# The secretword is {eval}`half`.

# %% tags=["solution"]
def halve(x):
    return x / 2  # secretword

# %% tags=["check"]
expect(halve(3), 1.5, "Half of an odd number is no integer.")

# %% tags=["hidden"]
expect(halve(5), 2.5, "hiddenhint")

# %% [markdown] tags=["exercise"]
# ### Why
#
# *Level: advanced. Time: 5 minutes.*
#
# Explain.

# %% [markdown] tags=["solution"]
# The secretword again.

# %% [markdown]
# ## References
"""
WITH_DATA = """
# %% [markdown]
# # Measured

# %%
from pathlib import Path


def fetch_value():
    return float(Path("../../value.txt").read_text())


value = fetch_value()

# %% [markdown]
# The value is {eval}`value`.
"""
FILES = {
    "_toc.yml": "format: jb-book\nroot: book/start\noptions: {numbered: 1}\nchapters:\n"
    "- file: notebooks/toy/01_plain.ipynb\n- file: notebooks/toy/02_measured.ipynb\n",
    "book/start.md": "(data)=\n# Start\n```{scorecard} best2004\n```\n```{bibliography}\n```\n",
    "notebooks/toy/01_plain.py": HEADER + PLAIN,
    "notebooks/toy/02_measured.py": HEADER + WITH_DATA,
    "value.txt": "1.25",
}


@pytest.fixture(scope="session")
def finished_toy(tmp_path_factory):
    """The toy book with its runs committed. Tests must not change it."""
    from ppilib.publish.build import run_chapters

    root = tmp_path_factory.mktemp("toy")
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name in ("_config.yml", "book/references.bib", "book/bbm.sty"):
        shutil.copy(installed_root() / name, root / name)
    run_chapters(root, update=True)
    return root


@pytest.fixture
def toy(finished_toy, tmp_path, monkeypatch):
    """A fresh clone of the toy book, as the working directory."""
    root = shutil.copytree(finished_toy, tmp_path / "a clone")
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def measured(toy):
    """The clone's second chapter, with the slower first one removed."""
    for path in toy.glob("notebooks/toy/01_*"):
        path.unlink()
    return toy / "notebooks/toy/02_measured.py"


@pytest.fixture
def edit():
    """edit(path, old, new) replaces a text that the file must hold."""

    def replace(path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return replace
