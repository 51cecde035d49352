"""`autograde`: run the submissions that are new or have changed, and store their marks."""

import re
from fnmatch import fnmatch
from functools import partial
from importlib import import_module
from logging import Logger
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, NoReturn
from warnings import catch_warnings

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.preprocessors import Execute
from nbgrader.utils import rmtree

from l2s_teach.corpus.treebanks import TreebankError, treebank_path
from l2s_teach.files import write_whole
from marking.assignment import Assignment, released
from marking.cells import read_cells, words
from marking.kernel import Ending, new_kernel
from marking.marker_page import as_text, earlier_marking, page
from marking.records import Record, ask_again, store, stored
from marking.restoring import restored
from marking.running import Crashed, run_all
from marking.standing import Status, standing
from marking.submissions import fingerprint, the_notebook, uploaded


class ChangedSubmissions(NotebookExporter):
    """nbgrader makes its exporter before it marks anyone. This one does all the marking then."""

    def __init__(self, parent: Autograde, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course, parent.assignments = parent.coursedir, {}  # nothing is left for nbgrader to run
        if not Execute(parent=self).enabled:
            self.stop("A test earns its marks only if it runs, so --no-execute is not allowed.")
        with Gradebook(course.db_url, course.course_id) as gradebook:
            names = [name for name in released(gradebook) if fnmatch(name, course.assignment_id)]
            if not names:
                self.stop("The gradebook has no such assignment. Run generate_assignment first.")
            assignments = [Assignment(name, gradebook, course, self.config) for name in names]
            if fault := assignments[0].limits.fault(Path(course.root)):
                self.stop(fault)
            chosen = [(a, s) for a in assignments for s in to_mark(a, parent.force, self.log)]
            self.log.info("Submissions to mark: %d", len(chosen))
            if any("load_treebank" in cell.source for a, _ in chosen for cell in a.given.values()):
                self.fetch_english()
            if len(chosen) > 5:  # a confined kernel cannot save the bytecode of these for the next
                import_module("ipykernel.kernelapp")
                import_module("l2s_teach.views.plots")
            if failed := [s for assignment, s in chosen if not self.succeeds(assignment, s)]:
                self.stop(f"These could not be marked: {', '.join(failed)}")

    def succeeds(self, assignment: Assignment, student: str) -> bool:
        self.log.info("Marking %s of %s.", assignment.name, student)
        try:
            record = autograde(assignment, student)
        except Exception:  # the other students are still marked
            assignment.gradebook.db.rollback()
            self.log.exception("%s could not be marked.", student)
            return False
        if record.crashed or record.lost:
            self.log.warning("%s: %s.", student, record.crashed or record.lost)
        return True

    def fetch_english(self) -> None:
        """A confined kernel cannot download the treebank that its experiment needs."""
        try:
            for split in ("train", "dev", "test"):
                treebank_path("en_ewt", split)
        except TreebankError as error:
            self.stop(str(error))

    def stop(self, message: str) -> NoReturn:
        self.log.error(message)
        raise NbGraderException(message)

    def from_filename(self, *_: Any, **__: Any) -> NoReturn:
        self.stop("This version of nbgrader would run a notebook itself, without confinement.")


def to_mark(assignment: Assignment, force: bool, log: Logger) -> list[str]:
    chosen = []
    for student in assignment.chosen(assignment.students):
        found = standing(assignment, student)
        is_due = found.status in (Status.NEW, Status.CHANGED, Status.CRASHED)
        if found.status is Status.UNRECOGNISED:
            log.error("%s: not recognised: %s", student, found.remark)
        elif force or is_due or not assignment.page(student).exists():
            chosen.append(student)
    return chosen


class Run(NamedTuple):
    """What running a submission gave."""

    record: Record
    cells: list[nbformat.NotebookNode]
    notes: list[str]  # for the marker
    files: dict[str, bytes]  # by their paths from the notebook


def autograde(assignment: Assignment, student: str) -> Record:
    run = run_submission(assignment, student)
    save(assignment, student, run)
    return run.record


def run_submission(assignment: Assignment, student: str) -> Run:
    folder = assignment.folder("submitted", student)
    theirs, terms = uploaded(folder), assignment.terms(student)
    file = the_notebook(folder, assignment.name, assignment.given)
    start_in = file.parent.relative_to(folder)
    cells, notes = restored(read_cells(file), assignment.given)
    files, on_files = working_files(theirs, file.relative_to(folder), assignment.our_files)
    course, seconds = Path(assignment.course.root), assignment.timeout or inf
    start = partial(new_kernel, files, start_in, course, assignment.limits, seconds)
    try:
        endings, crashed = run_all([c for c in cells if c.cell_type == "code"], start), ""
    except Crashed as reason:
        endings, crashed = {}, str(reason)
    lost = "; ".join(f"the cell {c} {end.value}" for c, end in endings.items() if end.is_forced)
    notes += on_files + [f"While it ran, {event}." for event in (crashed, lost) if event]

    written = 0 if len(theirs) == 1 and has_no_work(assignment, file) else None
    scores = {
        name: cell.marks * (endings.get(name) is Ending.FINISHED) if cell.is_test else written
        for name, cell in assignment.given.items()
        if cell.marks is not None
    }
    beside = {name.removeprefix(f"{start_in.as_posix()}/"): data for name, data in files.items()}
    return Run(Record(fingerprint(theirs), terms, scores, [], crashed, lost), cells, notes, beside)


def save(assignment: Assignment, student: str, run: Run) -> None:
    """Store a run. Wherever this is interrupted, no wrong mark is left as final.

    The old record is withdrawn before the marker's page changes, and the new one is stored after.
    """
    gradebook, now, notes = assignment.gradebook, run.record, list(run.notes)
    gradebook.update_or_create_student(student)
    with catch_warnings(action="ignore"):  # SQLAlchemy's, about nbgrader's own code
        gradebook.update_or_create_submission(assignment.name, student)
    marked = gradebook.find_submission_notebook(assignment.name, assignment.name, student)
    before = stored(gradebook, marked)
    is_same = before.holds(marked, now.upload, now.terms) and before.scores == now.scores
    if not is_same:
        store(gradebook, marked, Record(before.upload))
    for grade in marked.grades:
        if None not in (old := grade.auto_score, new := now.scores[grade.name]) and old != new:
            notes.append(f"`{grade.name}` got {old:g} before, and gets {new:g} now.")
        grade.auto_score = new
        if grade.manual_score is None:
            grade.needs_manual_grade = new is None
    is_new_upload = before.upload not in ("", now.upload)
    to_confirm = before.to_confirm if is_same else ask_again(marked, is_new_upload)
    notes = earlier_marking(marked, to_confirm) + notes
    write_page(assignment.page(student), page(run.cells, notes, run.files))
    store(gradebook, marked, now._replace(to_confirm=to_confirm))


def working_files(
    theirs: dict[str, bytes], notebook: Path, ours: dict[str, bytes]
) -> tuple[dict[str, bytes], list[str]]:
    """The files that the kernel gets, and notes on them for the marker."""
    files, notes = dict(theirs), []
    if others := [as_text(name) for name in theirs if name != notebook.as_posix()]:
        notes.append(f"The folder in `submitted` also holds {', '.join(others)}.")
    for name in sorted(theirs.keys() - {notebook.as_posix()}, reverse=True):
        plain = re.sub(r"-\d+(\.\w+)$", r"\1", name)  # a second helper.py may become helper-1.py
        if plain not in files:
            files[plain] = theirs[name]
            notes.append(f"{as_text(name)} was also given the name {as_text(plain)}.")
    for name, data in ours.items():
        path = (notebook.parent / name).as_posix()
        if files.get(path, data) != data:
            notes.append(f"Our {as_text(name)} was used in place of the student's.")
        files[path] = data
    return files, notes


def has_no_work(assignment: Assignment, file: Path) -> bool:
    """Whether every cell of a notebook is empty, or is one of the release's."""
    release = read_cells(assignment.folder("release") / f"{assignment.name}.ipynb")
    ours = {(), *(words(cell.source) for cell in release)}
    return all(words(cell.source) in ours for cell in read_cells(file))


def write_page(path: Path, notebook: nbformat.NotebookNode) -> None:
    """Whatever an earlier run left in the folder goes, even if it is read-only."""
    if path.parent.exists():
        rmtree(str(path.parent))
    path.parent.mkdir(parents=True)
    write_whole(path, nbformat.writes(notebook).encode(errors="replace"))
