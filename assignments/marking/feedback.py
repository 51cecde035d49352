"""`generate_feedback`: a page for each final mark, with only what is meant for the student."""

import fnmatch
from typing import Any

import nbformat
from nbconvert.exporters import HTMLExporter
from nbconvert.preprocessors import CSSHTMLHeaderPreprocessor
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateFeedback

from l2s_teach.files import write_whole
from marking.assignment import Assignment, released
from marking.harmless import make_harmless
from marking.marker_page import NOTES
from marking.standing import standing


class FinalFeedback(HTMLExporter):
    """Writes all the pages as soon as nbgrader makes it. Each shows the score of the CSV."""

    def __init__(self, parent: GenerateFeedback, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course, parent.assignments = parent.coursedir, {}  # nothing is left for nbgrader to write
        self.template_name = "feedback"
        self.register_preprocessor(CSSHTMLHeaderPreprocessor, enabled=True)
        with Gradebook(course.db_url, course.course_id) as gradebook:
            for name in fnmatch.filter(released(gradebook), course.assignment_id):
                assignment = Assignment(name, gradebook, course, parent.config)
                students = {*assignment.students, *assignment.with_files("feedback")}
                for student in assignment.chosen(sorted(students)):
                    self.write(assignment, student)

    def write(self, assignment: Assignment, student: str) -> None:
        file = assignment.folder("feedback", student) / f"{assignment.name}.html"
        file.unlink(missing_ok=True)
        found = standing(assignment, student)
        if found.score is None or not assignment.page(student).exists():
            reason = found.status if found.score is None else "run autograde again"
            self.log.warning("%s gets no feedback: %s.", student, reason)
            return
        scores = {"score": found.score, "max_score": assignment.max_score}
        heading = {"notebook": assignment.name, "late_penalty": found.penalty, **scores}
        html, _ = self.from_notebook_node(for_student(assignment, student), {"nbgrader": heading})
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, html.encode(errors="replace"))
        self.log.info("Wrote %s.", file)


def for_student(assignment: Assignment, student: str) -> nbformat.NotebookNode:
    """The marker's page with its marks and comments, but no notes, guides or hidden tests."""
    notebook, marked = nbformat.read(assignment.page(student), 4), assignment.marked(student)
    assert marked
    scores = {grade.name: grade.score for grade in marked.grades}
    comments = {comment.name: comment.manual_comment for comment in marked.comments}
    notebook.cells = [cell for cell in notebook.cells if cell.id != NOTES]
    for cell in notebook.cells:
        if given := assignment.given.get(cell.id):
            cell.metadata.nbgrader.update(score=scores.get(cell.id), comment=comments.get(cell.id))
            if not given.is_answer:
                cell.source = given.released
                make_harmless(cell, assignment.our_files)
    return notebook
