"""Sheets in the formats that Moodle's and Canvas's source code writes. No server made them."""

import pytest

from tests.assignments.tiny import marking

MOODLE = {
    "English": """\ufeffIdentifier,Full name,Email,Status,Grade,Maximum grade,Open,Comments
Participant 71,"Doe, Zoë",z@example.org,Submitted,{},100.00,Yes,"Two
lines"
Participant 72,Al Roe,a@example.org,Submitted,55.00,100.00,Yes,
Participant 7,Jo Poe,j@example.org,No submission,,100.00,Yes,
""",
    "German, and blind": """ID,Status,Bewertung,Bestwertung,Änderbar
Teilnehmer/in71,Abgegeben,{},"100,00",Ja
Teilnehmer/in72,Abgegeben,,"100,00",Ja
""",
    "Japanese, with no decimals": """ID,姓名,番号,状態,評点,最大評点,変更可
参加者 71,Doe Zoë,100,提出済み,{},100,Yes
参加者 72,Al Roe,100,提出済み,,100,Yes
""",
}
CANVAS = """Student,ID,SIS Login ID,Section,SEARN quiz (8),SEARN (9),Current Score
,,,,,Manual Posting,
    Points Possible,,,,10.00,100.00,(read only)
"Doe, Zoë",71,z,A,4.00,{},40.00
"Roe, Al",72,a,A,,EX,
"""


@pytest.fixture
def fill(plug_ins):
    def fill(sheet, scores, title="searn", platform=""):
        content = sheet.format("").encode()
        content, report = marking("sheets").filled(content, scores, title, 100, platform)
        return content.decode().replace("\r\n", "\n"), "\n".join(report)

    return fill


@pytest.mark.parametrize("language", MOODLE)
def test_moodle_s_worksheet_gets_the_final_marks_and_nothing_else(fill, language):
    is_blind = "blind" in language
    zoe, al = (
        ("Participant_71", "Participant_72") if is_blind else ("Doe Zoe\u0308_71", "Al Roe_72")
    )
    sheet, report = fill(MOODLE[language], {zoe: 82.5, al: None, "Left_99": 5, "by hand": 5})
    assert sheet == MOODLE[language].format('"82,50"' if is_blind else "82.50")
    assert f"{al}: no final mark" in report and "number alone" not in report
    assert "Left_99: not matched" in report and "by hand: not matched" in report


def test_a_changed_name_is_matched_and_a_mark_that_moodle_would_ignore_is_named(fill):
    sheet, report = fill(MOODLE["English"], {"Zoe Old_71": 0, "Al Roe_72": 101})
    assert sheet == MOODLE["English"].format("0.00")
    assert "Zoe Old_71: matched by number alone" in report and "Al Roe_72: not filled" in report


@pytest.mark.parametrize("title", ["searn", "9", "SEARN (9)"])
def test_canvas_s_gradebook_gets_them_in_the_assignment_s_column(fill, title):
    sheet, report = fill(CANVAS, {"doezoë_71": 82.5, "roeal_72": 3}, title)
    assert sheet == CANVAS.format("82.50") and "roeal_72: the row keeps EX" in report


def test_canvas_with_semicolons_and_names_in_two_columns(fill):
    sheet = (
        "LastName;FirstName;ID;Section;searn (9)\n    Points Possible;;;;100,00\nDoe;Jo;71;A;{}\n"
    )
    assert fill(sheet, {"doejo_71": 82.5})[0] == sheet.format("82,50")


GROUPS = """ID,Name,Status,Group,Grade,Most
Participant 1,Jo,,Red,{},100.00
Participant 2,Al,,Red,,100.00
Participant 3,Bo,,Blue,,100.00
"""


@pytest.mark.parametrize(
    ("sheet", "students", "options", "reason"),
    [
        (GROUPS, ["Red_1", "Blue_2"], {}, "groups"),
        (CANVAS, ["red_71", "blue_72"], {}, "groups"),
        (MOODLE["English"], ["Al Roe_172"], {}, "another assignment"),
        (MOODLE["English"].replace("100.00", "20.00"), ["Al Roe_72"], {}, "not out of 100"),
        (CANVAS, ["roeal_72"], {"title": "SEARN quiz"}, "not out of 100"),
        (CANVAS, ["roeal_72"], {"title": "events"}, "--Sheet.column"),
        (CANVAS, ["anon_72"], {"platform": "Canvas, without names"}, "without names"),
        ("a,b,c,d\nw,x,y,z", [], {}, "neither"),
        ("", [], {}, "not a table"),
    ],
)
def test_a_sheet_that_could_get_a_wrong_mark_is_refused(fill, sheet, students, options, reason):
    with pytest.raises(marking("sheets").WrongSheet, match=reason):
        fill(sheet, dict.fromkeys(students, 50), **options)
