"""`zip_collect`: put each student's latest upload in submitted/, and name what is left out."""

import json
from collections import defaultdict
from datetime import datetime
from logging import Logger
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

from nbgrader.api import Gradebook
from nbgrader.plugins import ExtractorPlugin

from l2s_teach.commands.uploads import LITTER, Upload, known_as, number_of, upload_named
from l2s_teach.files import write_whole
from marking.assignment import Assignment
from marking.downloads import Entry, entries
from marking.submissions import (
    LATE,
    MOST_BYTES,
    TIMESTAMP,
    contents,
    digest,
    files_in,
    write_all,
)

Files = list[tuple[Upload, Entry]]  # one student's, in one download


class CannotCollect(Exception):
    """The downloads cannot be used as they are."""


class PlatformZips(ExtractorPlugin):
    """Does all of `zip_collect`. nbgrader's own copying could not keep folders, or be resumed."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        course = self.parent.coursedir
        with Gradebook(course.db_url, course.course_id) as gradebook:
            assignment = Assignment(course.assignment_id, gradebook, course, self.config)
            try:
                collect(assignment, Path(archive_path), Path(extracted_path), self.log)
            except CannotCollect as reason:
                self.parent.fail("Nothing was collected. %s", reason)
        self.parent.exit(0)


def collect(assignment: Assignment, archive: Path, scratch: Path, log: Logger) -> None:
    """Only a new upload changes a folder, so that the lecturer's edits in submitted/ last."""
    students, new = by_student(assignment, archive, log), 0
    for student, downloads in students.items():
        *earlier, latest = sorted(downloads, key=recency)
        with TemporaryDirectory(dir=scratch) as name:
            write_all(unpacked := Path(name, "upload"), as_files(latest))
            files, folder = contents(unpacked), assignment.folder("submitted", student)
            upload = digest(list(files.items()))
            if files_in(folder) and assignment.collected.get(student) == upload:
                continue
            write_ledger(assignment, student, "")  # until its files are all in place
            if contents(folder) != files:
                replace(folder, unpacked, assignment.downloaded / "replaced", student, log)
            write_ledger(assignment, student, upload)
        new += 1
        for entry in (entry for files in earlier for _, entry in files):
            if entry.size > MOST_BYTES or entry.read() not in files.values():
                leave(entry, f"{latest[0][1].download.name} replaces it", log)
        for file, entry in latest:
            if entry.size > MOST_BYTES:
                leave(entry, f"it has more than {MOST_BYTES // 10**6} MB", log)
            elif ".ipynb" not in file.name:
                log.warning("%s: %s is kept, but is no notebook.", student, file.name)
        if LATE in files:
            log.warning("%s: Canvas says that this upload was late.", student)
    print(f"Students with an upload: {len(students)}. New uploads: {new}.")


def by_student(assignment: Assignment, archive: Path, log: Logger) -> dict[str, list[Files]]:
    """For each student, the files that each download holds."""
    last_has_files = sorted(assignment.collected, key=assignment.students.__contains__)
    known = list({number_of(student): student for student in last_has_files}.values())
    found: dict[str, dict[Path, Files]] = defaultdict(lambda: defaultdict(list))
    platforms = {assignment.platform} - {""}
    for download in sorted(filter(Path.is_file, archive.rglob("*"))):
        try:
            listed = [entry for entry in entries(download) if not LITTER.search(entry.path)]
        except (BadZipFile, UnicodeDecodeError) as error:
            message = f"{download} is not a zip as the platform made it. Download it again."
            raise CannotCollect(message) from error
        for entry in listed:
            if upload := upload_named(entry.path):
                found[known_as(upload, [*known, *found])][download].append((upload, entry))
                platforms.add(upload.platform)
            else:
                leave(entry, "its name does not say whose it is", log)
    if len(platforms) > 1:
        raise CannotCollect(
            f"The downloads are from {' and from '.join(sorted(platforms))}. These name students"
            " differently, so one student could get two marks. Keep to the kind that came first."
        )
    if platforms:
        assignment.downloaded.mkdir(parents=True, exist_ok=True)
        write_whole(assignment.downloaded / "platform.txt", platforms.pop().encode())
    return {student: list(downloads.values()) for student, downloads in found.items()}


def recency(files: Files) -> tuple[tuple[int, ...], float]:
    return max(entry.date for _, entry in files), files[0][1].download.stat().st_mtime


def as_files(upload: Files) -> dict[str, bytes]:
    """The files for a student's folder. If they are all in one folder, that is left out."""
    tops = {file.name.partition("/")[0] + "/" for file, _ in upload}
    top = tops.pop() if len(tops) == 1 else ""
    files: dict[str, bytes] = {}
    for file, entry in upload:
        name = file.name.removeprefix(top)
        if name.partition("/")[0] in (LATE, TIMESTAMP):  # marking would take it for the lecturer's
            name = f"uploaded-{name}"
        while name in files:  # Canvas allows two files of one name
            name = f"second-{name}"
        is_large = entry.size > MOST_BYTES
        files |= {f"{name}.too-large": b""} if is_large else {name: entry.read()}
    return files | ({LATE: b""} if any(file.late for file, _ in upload) else {})


def replace(folder: Path, new: Path, replaced: Path, student: str, log: Logger) -> None:
    """Each folder moves whole, so an interruption never leaves half of an upload."""
    if folder.exists():
        replaced.mkdir(exist_ok=True)
        kept = folder.rename(replaced / f"{student} {datetime.now():%F %H%M%S.%f}")
        log.warning("%s: a new upload. The old files are in %s.", student, kept)
    folder.parent.mkdir(parents=True, exist_ok=True)
    new.rename(folder)


def write_ledger(assignment: Assignment, student: str, upload: str) -> None:
    assignment.collected[student] = upload
    text = json.dumps(assignment.collected, indent=1)
    write_whole(assignment.downloaded / "collected.json", text.encode())


def leave(entry: Entry, reason: str, log: Logger) -> None:
    log.warning("Left out %s of %s: %s.", entry.path, entry.download.name, reason)
