"""The library's imports run one way, stay light, and are all declared."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

from ppilib.publish.chapters import find_chapters
from ppilib.publish.sources import LIBRARY

PARTS = ("function", "dimers", "interactions", "coevolution", "embeddings")
LEVELS = {"readers": 1, "datasets": 2, "plots": 2, "publish": 3, "cli": 4} | dict.fromkeys(PARTS, 3)
MODULES = sorted(path for path in LIBRARY.rglob("*.py") if "_book" not in path.parts)


def imports(path):
    """Each module that a file imports, with the names taken from it."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, []) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module, [alias.name for alias in node.names]


def test_imports_run_one_way_and_take_no_private_name():
    wrong = []
    for path in set(MODULES) - {LIBRARY / "__init__.py", LIBRARY / "__main__.py"}:
        home = path.relative_to(LIBRARY).parts[0].removesuffix(".py")
        for module, names in imports(path):
            if module.startswith("ppilib."):
                other = module.split(".")[1]
                upward = LEVELS.get(other, 0) > LEVELS.get(home, 0)
                across = other != home and {home, other} <= set(PARTS)
                if upward or across or any(re.match("_(?!fast)", name) for name in names):
                    wrong.append(f"{path.relative_to(LIBRARY)} imports {module}")
    assert wrong == []


def test_whatever_the_library_or_a_chapter_imports_is_declared():
    def plain(name):
        return re.split(r"[^\w.-]", name)[0].lower().replace("_", "-")

    project = tomllib.loads((LIBRARY.parent / "pyproject.toml").read_text("utf-8"))["project"]
    declared = set(
        map(plain, project["dependencies"] + project["optional-dependencies"]["language"])
    )
    files = MODULES + [chapter.path for chapter in find_chapters(LIBRARY.parent)]
    used = {module.split(".")[0] for path in files for module, _ in imports(path)}
    providers = packages_distributions()
    outside = used - sys.stdlib_module_names - {"ppilib"}
    assert {m for m in outside if not declared & set(map(plain, providers.get(m, [m])))} == set()


def test_importing_the_package_loads_nothing_heavy():
    heavy = ("numba", "matplotlib", "sphinx", "nbformat", "nbclient", "jupytext", "torch")
    script = f"import sys, ppilib; print([m for m in {heavy} if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
