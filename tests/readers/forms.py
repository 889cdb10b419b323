"""Small tables for the readers, and short forms of what they return."""

import csv
import io
import zipfile

import openpyxl

from ppilib import read_annotations, read_network


def text(rows, separator=",", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **{"lineterminator": "\n"} | options).writerows(rows)
    return file.getvalue().encode()


def workbook(rows, notes_first=False):
    book, file = openpyxl.Workbook(), io.BytesIO()
    if notes_first:
        book.active.append(["Read me first"])
    sheet = book.create_sheet("data") if notes_first else book.active
    for row in rows:
        sheet.append(list(row))
    book.save(file)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def file(*rows):
    """A semicolon and a blank stand for a tab."""
    return io.StringIO("\n".join(rows).replace("; ", "\t"))


def edges(*rows, **options):
    return [f"{a} {b}" for a, b, _ in read_network(file(*rows), **options).edges.to_numpy()]


def terms(*rows, **options):
    cells = read_annotations(file(*rows), **options).stack()
    return [f"{protein} {term[-2:]}" for protein, term in cells.index[cells]]
