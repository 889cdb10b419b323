"""Install the package outside the checkout, and build a book with it."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from installing import bare_environment

from ppilib.publish.sources import copy_sources, installed_root, source_files

pytestmark = pytest.mark.slow
CHAPTER = "# %% [markdown]\n# # Sum\n#\n# It is {eval}`40 + 2`.\n"
PIP_OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """A folder with a copy of the project."""
    folder, root = tmp_path_factory.mktemp("installed"), installed_root()
    project = folder / "project"
    copy_sources(root, project)
    shutil.copytree(root / "ppilib", project / "ppilib", ignore=shutil.ignore_patterns("__pyc*"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "LICENSE-TEXT"):
        shutil.copy(root / name, project)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_init_then_book(workspace, program, origin):
    project, book = workspace / "project", workspace / f"my {origin} book"
    if origin == "wheel":
        run(sys.executable, "-m", "pip", "wheel", *PIP_OFFLINE, "-w", workspace, project)
        [requirement] = workspace.glob("*.whl")
    else:
        git = [program("git"), "-C", project, "-c", "user.name=test", "-c", "user.email=test"]
        for step in (
            ["init", "-q", "-b", "main"],
            ["add", "."],
            ["commit", "--no-gpg-sign", "-m", "Test"],
        ):
            run(*git, *step)
        requirement = f"git+{project.as_uri()}"
    python, variables = bare_environment(workspace / origin)
    run(
        python,
        "-m",
        "pip",
        "install",
        *PIP_OFFLINE,
        "--ignore-installed",
        requirement,
        env=variables,
    )
    ppilib = shutil.which("ppilib", path=variables["PATH"])
    assert ppilib.startswith(str(workspace))

    run(ppilib, "init", book, cwd=workspace, env=variables)
    assert list(source_files(book)) == list(source_files(project))

    # test_pages.py renders the whole book, so one chapter will do here.
    for folder in ("notebooks", "book/primers"):
        shutil.rmtree(book / folder)
    (book / "notebooks/toy").mkdir(parents=True)
    (book / "notebooks/toy/01_sum.py").write_text(CHAPTER)
    (book / "_toc.yml").write_text("format: jb-book\nroot: notebooks/toy/01_sum.ipynb\n")
    run(ppilib, "book", cwd=book, env=variables)
    site = book / "_build/html"
    assert "It is 42." in (site / "notebooks/toy/01_sum.html").read_text("utf-8")
    assert (site / "_static/exercises.js").exists()
    with zipfile.ZipFile(next(site.glob("downloads/*.whl"))) as wheel:
        assert "ppilib/network.py" in wheel.namelist() and "_book" not in str(wheel.namelist())
