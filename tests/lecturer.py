"""The lecturer's commands of docs/assignments.md. The marking benchmark uses them too."""

import csv
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import nbformat

from tests.skipping import skip_or_fail

COURSE = Path(__file__).parents[1] / "assignments"
CAN_CONFINE = bool(shutil.which("bwrap"))


def require(is_there, reason):
    if not is_there:
        skip_or_fail(reason)


def require_nbgrader():
    require(find_spec("nbgrader"), "needs nbgrader: run `uv sync --group teacher`")


def new_course(folder, release=None):
    """A copy of the course. Where there is no bubblewrap, its confinement is turned off."""
    require_nbgrader()
    for part in ("source", "marking"):
        shutil.copytree(COURSE / part, folder / part)
    for file in ("nbgrader_config.py", "nbgrader_config.json", "settings.py"):
        shutil.copy(COURSE / file, folder)
    if not CAN_CONFINE:
        add_setting(folder, "c.Confinement.enabled = False")
    if release:
        nbgrader(folder, "generate_assignment", release)
    return folder


def add_setting(course, line, file="settings.py"):
    with (course / file).open("a", encoding="utf-8") as settings:
        print(line, file=settings)


def nbgrader(course, *words, succeeds=True, **variables):
    """Run a command in the course's folder, away from the user's own settings."""
    home = {f"JUPYTER_{kind}_DIR": str(course / kind.lower()) for kind in ("CONFIG", "DATA")}
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *words],
        cwd=course,
        env=os.environ | home | {"PYTHONUTF8": "1"} | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stderr + done.stdout


def read(folder, name):
    return nbformat.read(folder / name / f"{name}.ipynb", as_version=4)


def named(notebook):
    """The cells that nbgrader knows, by their names."""
    return {c.metadata.nbgrader.grade_id: c for c in notebook.cells if c.metadata.get("nbgrader")}


def solved(course, name, but=()):
    """The released notebook, with the solutions typed into it."""
    notebook, source = read(course / "release", name), named(read(course / "source", name))
    for key, cell in named(notebook).items():
        if cell.metadata.nbgrader.solution and key not in but:
            cell.source = source[key].source
    return notebook


def hand_in(course, student, name, notebook):
    folder = course / "submitted" / student / name
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def download(course, name, zip_name, files, day=1):
    """Save a zip from the course platform. Each file is a notebook or a text."""
    folder = course / "downloaded" / name / "archive"
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(folder / zip_name, "w") as archive:
        for path, content in files.items():
            text = content if isinstance(content, str) else json.dumps(content)
            archive.writestr(ZipInfo(path, (2027, 3, day, 12, 0, 0)), text)


def exported(course, name):
    """Each student's score, automatic marks, written marks and status, from the CSV."""
    printed = nbgrader(course, "export", "--assignment", name, "--to", "marks.csv")
    with (course / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {(row["assignment"], float(row["max_score"])) for row in rows} == {(name, 100)}
    for status, count in Counter(row["status"] for row in rows).items():
        assert f" {count} {status}" in printed
    numbers = "score", "automatic", "written"
    return {
        row["student_id"]: (*(float(row[n]) if row[n] else None for n in numbers), row["status"])
        for row in rows
    }
