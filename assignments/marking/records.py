"""What each mark was given for. This is kept in the gradebook, in one table beside nbgrader's."""

from typing import NamedTuple
from uuid import uuid4

from nbgrader.api import Gradebook, SubmittedNotebook
from sqlalchemy import JSON, Column, MetaData, String, Table, delete, insert, select

RECORDS = Table(
    "l2s_teach_record",
    MetaData(),
    Column("notebook_id", String(32), primary_key=True),
    Column("record", JSON),
)
EARLIER = "On an earlier upload: "
OLD_NOTE = "[An earlier version got "  # 0.3.0 wrote this in the marker's own comment


class Record(NamedTuple):
    """Our last run of a submission. Marks from anywhere else have the empty record."""

    upload: str = ""  # a digest of the student's files
    terms: str = ""  # a digest of the tests, settings and times
    scores: dict[str, float | None] = {}  # the automatic marks
    to_confirm: list[str] = []  # the marks that a person gave before the last change
    crashed: str = ""  # the reason, if it did
    lost: str = ""  # the cells that ran out of time or memory, or crashed a kernel

    def holds(self, marked: SubmittedNotebook, upload: str, terms: str) -> bool:
        """Whether nothing has changed since, and the gradebook still has the marks that we gave."""
        scores = {grade.name: grade.auto_score for grade in marked.grades}
        return (self.upload, self.terms, self.scores) == (upload, terms, scores)


def store(gradebook: Gradebook, marked: SubmittedNotebook, record: Record) -> None:
    """Commit the record, together with any changes to the marks."""
    RECORDS.create(gradebook.db.connection(), checkfirst=True)
    gradebook.db.execute(delete(RECORDS).where(RECORDS.c.notebook_id == marked.id))
    gradebook.db.execute(insert(RECORDS).values(notebook_id=marked.id, record=record._asdict()))
    gradebook.db.commit()


def stored(gradebook: Gradebook, marked: SubmittedNotebook) -> Record:
    """A record of 0.3.0 counts as empty: it does not say under which terms the marks were given."""
    RECORDS.create(gradebook.db.connection(), checkfirst=True)
    query = select(RECORDS.c.record).where(RECORDS.c.notebook_id == marked.id)
    found = gradebook.db.execute(query).scalar()
    return Record(**found) if found and "terms" in found else Record()


def ask_again(marked: SubmittedNotebook, is_new_upload: bool) -> list[str]:
    """Have the marker confirm each mark that they gave, and return the names of these.

    A comment on an earlier upload becomes an automatic one: Formgrader shows it in grey, and the
    feedback leaves it out. New IDs make a page that is still open unable to save anything.
    """
    by_hand = [g for g in marked.grades if g.manual_score is not None or g.extra_credit]
    for grade in by_hand:
        grade.needs_manual_grade = True
        if grade.manual_score is None:  # Formgrader offers Resolve only beside a number
            grade.manual_score = grade.auto_score
    for comment in marked.comments:
        if not (comment.auto_comment or "").startswith(EARLIER):
            comment.auto_comment = None  # such as nbgrader's "No response."
        if (text := comment.manual_comment) and (is_new_upload or text.startswith(OLD_NOTE)):
            comment.auto_comment = f"{EARLIER}{text}\n{comment.auto_comment or ''}"
            comment.manual_comment = None
    names = [grade.name for grade in by_hand]
    for row in [*marked.grades, *marked.comments]:
        row.id = uuid4().hex
    return names
