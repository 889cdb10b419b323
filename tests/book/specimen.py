"""A small book with one of everything that a page can hold."""

import shutil

from ppilib.publish.build import run_chapters
from ppilib.publish.chapters import find_chapters, notebook_text
from ppilib.publish.sources import installed_root

_HEADER = """# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---
"""
_LONG = " + ".join(f"x_{{{i}}}" for i in range(16))
_FILLER = "# Words that push what follows down the page.\n#\n" * 30
_CHAPTER = rf"""
# %% [markdown]
# (chapter-1)=
# # Halves
#
# This follows {{ref}}`the primer <primer-one>`, {{eq}}`eq-one` and {{cite:t}}`best2004`. It is
# mentioned early that a fair share exists.
#
# ## Formulas
#
# $$
# h = x / 2
# $$ (eq-half)
#
# $$
# s = {_LONG}
# $$ (eq-long)
#
# In a line, too: ${_LONG}$.
#
# ```{{prf:theorem}} Halves add up
# :label: thm-halves
#
# Twice {{eq}}`eq-half` is $x$.
# ```
#
# :::{{dropdown}} An aside
# ```{{prf:proof}}
# Add them, said the aardvark.
# ```
# :::

# %%
import matplotlib.pyplot as plt
import pandas as pd

from ppilib.plots import claim, headline, show, slider, table, use_style, verdict

use_style()

# %%
def draw(slope):
    fig, ax = plt.subplots(figsize=(6.4, 2))
    ax.plot([0, slope])
    return fig


half = 0.5
slider(draw, [1, 0.000125, 20], "fig-slope", label="Slope", caption="Any line.", alt="A line.")
wide = pd.DataFrame({{f"Column {{i}}": [1000.5] for i in range(9)}}, index=["The row"])
table(wide, "tab-wide", caption="A caption that is far longer than a phone is wide. " * 2)
headline("How much?", "One half.")
claim(half < 1, "a half is less than one.")
row = dict(theirs="a third, or so the authors thought at the time", ours="a half", data="toy")
verdict("best2004", "Table 1", **row, outcome="partly", evidence="tab-wide")
verdict("best2004", "The sum", **row, outcome="reproduced", about="algebra", evidence="thm-halves")

# %% tags=["hide-cell"]
show(draw(1), "fig-aside", caption="In passing.", alt="A rising line.")

# %% [markdown] tags=["question"]
# **Quick question.** What is half of $4$?
#
# 1. $8$
# 2. Two
#
# <details><summary>Answers</summary>
#
# 1. **No.** That is the double, $2x$.
# 2. **Yes.** Two twos make four.
#
# </details>

# %% [markdown]
# ## Sharing
#
{_FILLER}
# A *fair share* is {{eval}}`f"{{half:.0%}}"`, or $\alpha$ of $\frac12$: see
# {{numref}}`fig-slope`, {{numref}}`tab-wide` and {{prf:ref}}`thm-halves`.
#
{_FILLER}
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

odd = int(np.random.default_rng(0).permutation([1, 3]).max())

# %% [markdown] tags=["exercise", "in-page"]
# ### Halve $x$
#
# *Level: basic. Time: 2 minutes.*
#
# Write {{eq}}`eq-half` as code.

# %% tags=["blank"]
def halve(x):
    '''Not </textarea> &lt; "x".'''

    return ...

# %% tags=["check", "raises-exception"]
expect(halve(odd), 1.5, "Half of an odd number is no integer.")

# %% tags=["mistake"]
# A tempting wrong answer.
def halve(x):
    return x // 2  # flooredanswer

# %% tags=["solution"]
def halve(x):
    return x / 2  # secretword

print("Half of 7 is", halve(7))

# %% tags=["hidden"]
expect(halve(5), 2.5, "hiddenhint")

# %% [markdown] tags=["exercise"]
# ### Double
#
# *Level: basic. Time: 2 minutes.*
#
# Undo it.

# %% tags=["blank"]
def double(x):
    return ...

# %% tags=["check", "raises-exception"]
expect(double(2), 4, "Add the number to itself.")

# %% [markdown] tags=["solution"]
# The secretword is {{eval}}`half`.

# %% [markdown]
# ## References
"""
_PRIMER = """
# %% [markdown]
# (primer-{0})=
# # Primer {0}
#
# $$
# a = b
# $$ (eq-{0})
#
# After {{cite:p}}`uetz2000,ruan2013,mewes2004`.
"""
_LAB = """
# %% [markdown]
# # Lab {0}: Looking

# %% [markdown] tags=["exercise"]
# ### Look
#
# *Level: basic. Time: 2 minutes.*
#
# Say what you see.

# %% [markdown] tags=["solution"]
# The secretword.
"""
_TOC = """format: jb-book
root: book/start
parts:
- caption: Primers
  chapters: [file: book/primers/one.ipynb, file: book/primers/two.ipynb]
- caption: Part I
  numbered: 1
  chapters: [file: notebooks/toy/01_halves.ipynb]
- caption: Labs
  chapters: [file: notebooks/labs/lab_1_look.ipynb, file: notebooks/labs/lab_2_look.ipynb]
- caption: Compendium
  chapters: [file: book/scorecard, file: book/glossary, file: book/bibliography]
"""
_FILES = {
    "_toc.yml": _TOC,
    "book/start.md": "# Start\n",
    "book/scorecard.md": "# Scorecard\n```{scorecard} best2004\n```\n",
    "book/glossary.md": "# Glossary\n\nWhole number\n: One with no fraction.\n",
    "book/bibliography.md": "# Bibliography\n```{bibliography}\n```\n",
    "notebooks/toy/01_halves.py": _HEADER + _CHAPTER,
    **{f"book/primers/{name}.py": _HEADER + _PRIMER.format(name) for name in ("one", "two")},
    **{f"notebooks/labs/lab_{n}_look.py": _HEADER + _LAB.format(n) for n in (1, 2)},
}


def write_specimen(root):
    """Write the book with the real one's settings, and run its one chapter that has code."""
    for name, text in _FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        if name.endswith("01_halves.py"):
            run_chapters(root, update=True)
    for name in ("_config.yml", "book/references.bib", "book/bbm.sty"):
        shutil.copy(installed_root() / name, root / name)
    for chapter in find_chapters(root):
        if not chapter.committed_path.exists():
            chapter.committed_path.write_text(notebook_text(chapter.source))
    return root
