"""Write a CSV file that a spreadsheet shows as it was meant."""

import csv
import re
from io import StringIO
from pathlib import Path
from typing import Any

from l2s_teach.files import write_whole

MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would change: a formula, a truth value, a number, a time or a date.
NOT_TEXT = re.compile(rf"[-=+@'\s].*|true|false|(?=.*\d)([-+\d\s.,:/%$e]|{MONTH})+", re.I | re.S)


def as_text(student: str) -> str:
    """An ID, after an apostrophe if a spreadsheet would change it. 20271234 comes to no harm."""
    is_safe = re.fullmatch(r"[1-9][0-9]{0,10}", student) or not NOT_TEXT.fullmatch(student)
    return student if is_safe else f"'{student}"


def write_csv(path: Path, rows: list[dict[str, Any]], columns: list[str]) -> None:
    """A row that lacks one of the columns has an empty cell there."""
    writer = csv.DictWriter(file := StringIO(), columns)
    writer.writeheader()
    writer.writerows(rows)
    text = file.getvalue()  # Excel reads accents as UTF-8 only after a byte order mark
    write_whole(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))
