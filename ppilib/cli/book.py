"""The commands that build the book and teach from it."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from ppilib.errors import InputError


def add_commands(commands: argparse._SubParsersAction) -> None:
    data = commands.add_parser("data", help="download and verify every data set")
    data.set_defaults(command=_data)
    if find_spec("ppilib.publish") is None:  # the site's wheel holds the library alone
        return

    book = commands.add_parser("book", help="run chapters and render the book")
    book.set_defaults(command=_book)
    book.add_argument("chapters", nargs="*", metavar="CHAPTER", help="also run these, such as 5")
    book.add_argument("--all", action="store_true", help="run every chapter, downloading data")
    runs = book.add_mutually_exclusive_group()
    runs.add_argument("--check", action="store_true", help="fail if a committed number differs")
    runs.add_argument("--update", action="store_true", help="write the runs into the .ipynb files")
    book.add_argument("--student", action="store_true", help="leave out the solutions")
    form = book.add_mutually_exclusive_group()
    form.add_argument("--pdf", action="store_true", help="make a PDF instead of HTML")
    form.add_argument(
        "--self-contained",
        action="store_true",
        help="put the exercises' Python into the site, for rooms without internet",
    )

    init = commands.add_parser("init", help="copy the book's sources into a folder")
    init.set_defaults(command=_init)
    init.add_argument("folder", type=Path, metavar="DIR")

    runtime = commands.add_parser("runtime", help="download the Python that runs in the page")
    runtime.set_defaults(command=_runtime)

    worksheets = commands.add_parser("worksheets", help="write the student notebooks")
    worksheets.set_defaults(command=_worksheets)
    worksheets.add_argument("folder", type=Path, metavar="DIR")
    worksheets.add_argument("--data", action="store_true", help="add the data, for use offline")
    worksheets.add_argument("--nbgrader", action="store_true", help="write an nbgrader course")


def _book(options: argparse.Namespace) -> None:
    from ppilib.publish.build import run_chapters
    from ppilib.publish.readme import update_readme
    from ppilib.publish.render import render
    from ppilib.publish.sources import find_root

    root = find_root()
    if root is None:
        raise InputError("no book here: change to its folder, or make one with `ppilib init DIR`")
    runs = run_chapters(
        root, options.chapters, everything=options.all, check=options.check, update=options.update
    )
    if options.update:
        update_readme(root)
    start = render(
        root, runs, student=options.student, pdf=options.pdf, self_contained=options.self_contained
    )
    print(f"The book is at {start}")


def _init(options: argparse.Namespace) -> None:
    from ppilib.publish.sources import copy_sources, installed_root

    copy_sources(installed_root(), options.folder)
    print(f"The book's sources are in {options.folder}. Run `ppilib book` there to build it.")


def _data(options: argparse.Namespace) -> None:
    from ppilib.datasets.download import data_files, fetch_file
    from ppilib.folders import data_folder

    for name in data_files():
        fetch_file(name)
        print(f"Verified {name}", flush=True)
    print(f"All the data are in {data_folder()}")


def _runtime(options: argparse.Namespace) -> None:
    from ppilib.folders import runtime_folder
    from ppilib.publish.runtime import fetch_runtime

    fetch_runtime()
    print(f"Python for the browser is in {runtime_folder()}")


def _worksheets(options: argparse.Namespace) -> None:
    from ppilib.publish.sources import find_root, installed_root
    from ppilib.publish.worksheets import write_worksheets

    root = find_root() or installed_root()
    write_worksheets(root, options.folder, data=options.data, nbgrader=options.nbgrader)
    print(f"The worksheets are in {options.folder}")
