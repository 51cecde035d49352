"""The rules of marking, one at a time, on the tiny assignment."""

import re
from datetime import datetime

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.assignments.tiny import WRITTEN, attempt, insert_after, marking
from tests.lecturer import add_setting, download, hand_in, named, read

pytestmark = pytest.mark.slow  # the assignment is released by a command

WAITING, CHANGED = "written answers not marked", "changed since marking"


def marked(lecturer, student="jo"):
    lecturer.autograde()
    lecturer.mark(student, dict.fromkeys(WRITTEN, 15), comment="Good.")
    return lecturer.rows()[student]


def test_after_any_change_the_marker_sees_the_old_marks_and_confirms_them(lecturer, course):
    hand_in(course, "jo", "tiny", attempt(course))
    changes = [
        lambda: add_setting(course, "c.Execute.timeout = 60"),
        lambda: lecturer.book.update_or_create_assignment("tiny", duedate=datetime(2027, 3, 1)),
        lambda: (course / "source/tiny/data.txt").touch(),
        lambda: (course / "submitted/jo/tiny/proof.png").touch(),
    ]
    for change in changes:
        assert marked(lecturer) == (90, 60, 30, "marked")
        lecturer.autograde(force=True)
        assert lecturer.rows()["jo"][0] == 90 and "Resolve" not in lecturer.notes("jo")
        change()
        assert lecturer.rows()["jo"] == (None, None, None, CHANGED)
        lecturer.autograde()
        assert lecturer.rows()["jo"] == (None, 60, None, "marks not confirmed")
        assert "15 for <code>answer-theorem" in lecturer.notes("jo")
        comment = lecturer.comments("jo")[WRITTEN[0]].manual_comment
        assert comment == (None if change is changes[-1] else "Good.")
    assert "On an earlier upload: Good." in lecturer.notes("jo")


def test_only_an_upload_with_no_work_at_all_gets_a_written_mark_by_itself(lecturer, course):
    notebooks = {
        s: read(course / "release", "tiny") for s in "blank code note question pdf".split()
    }
    notebooks["blank"].cells.append(new_code_cell(" "))
    named(notebooks["code"])["experiment"].source = "print(1)"
    insert_after(notebooks["note"], "imports", new_code_cell("# By induction."))
    named(notebooks["question"])["question-theorem"].source += "\nBy induction."
    for student, notebook in notebooks.items():
        hand_in(course, student, "tiny", notebook)
    (course / "submitted/pdf/tiny/answers.pdf").touch()
    lecturer.autograde()
    waiting = dict.fromkeys(notebooks, (None, 0, None, WAITING))
    assert lecturer.rows() == waiting | {"blank": (0, 0, 0, "marked")}
    assert all("By induction." in str(lecturer.page(student)) for student in ("note", "question"))
    assert "answers.pdf" in lecturer.notes("pdf")


@pytest.mark.parametrize(
    ("added", "automatic", "told"),
    [
        ({}, 60, None),
        (
            {"imports": "import math", "double": "double = lambda n: math.floor(2 * n)"},
            60,
            "edited",
        ),
        ({"double": "del double", "test_double": "double = lambda n: 2 * n"}, 60, "edited"),
        ({"imports": "oops(", "double": "def double(n): return 2"}, 40, "edited"),
        ({"double": "expect = print\ndef double(n): return n + 3"}, 40, "uses our `expect`"),
        ({"double": "twice = abs = lambda n: 0\nSTEP = 0\ndouble = twice"}, 40, "uses our `twice`"),
        ({"double": "twice = 2\nabs = STEP = None\ndouble = lambda n: twice * n"}, 60, "uses our"),
        ({"experiment": "STEP = 5\nprint('grown', Box(1).grown().size)"}, 60, "grown 6"),
    ],
)
def test_their_code_sees_their_names_and_our_tests_see_ours(
    lecturer, course, added, automatic, told
):
    hand_in(course, "jo", "tiny", attempt(course, **added))
    lecturer.autograde()
    assert lecturer.rows()["jo"][1] == automatic
    assert told in str(lecturer.page("jo")) if told else not lecturer.notes("jo")


def test_cells_that_lost_their_names_or_are_missing_or_copied(lecturer, course):
    notebook = attempt(course)
    notebook.cells.insert(0, named(notebook)["test-boxed"].copy())  # a copy, where it fails
    for name in ("imports", "test-double"):
        notebook.cells.remove(named(notebook)[name])
    for number, cell in enumerate(notebook.cells):
        if cell.id != "double":
            cell.update(metadata={}, id=f"anything-{number}")
    hand_in(course, "jo", "tiny", notebook)
    lecturer.autograde()
    assert lecturer.rows()["jo"] == (None, None, None, "not recognised")
    notebook.cells.insert(0, new_code_cell(named(attempt(course))["imports"].source))
    hand_in(course, "jo", "tiny", notebook)
    assert marked(lecturer) == (90, 60, 30, "marked")
    assert "<code>test-double</code> was missing" in lecturer.notes("jo")
    assert "Because." in str(lecturer.page("jo"))


def test_a_late_penalty_is_taken_from_the_whole_mark_and_follows_an_extension(lecturer, course):
    files = {"jo_LATE_41_900_tiny.ipynb": attempt(course), "al_42_901_tiny.ipynb": attempt(course)}
    download(course, "tiny", "1.zip", files)
    lecturer.collect()
    assert marked(lecturer, "jo_41") == (90, 60, 30, "marked (late)")
    add_setting(course, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    assert marked(lecturer, "jo_41") == (None, 60, 30, "time of upload unknown")
    lecturer.book.update_or_create_assignment("tiny", duedate=datetime(2027, 3, 1))
    for text in ("", "last night"):
        (course / "submitted/jo_41/tiny/timestamp.txt").write_text(text)
        assert marked(lecturer, "jo_41") == (None, 60, 30, "time of upload unknown")
    (course / "submitted/jo_41/tiny/timestamp.txt").write_text("2027-03-01 09:00 UTC")
    assert (marked(lecturer, "jo_41")[0], marked(lecturer, "al_42")[0]) == (0, 90)
    lecturer.book.grant_extension("tiny", "jo_41", days=1)
    assert lecturer.rows()["jo_41"][3] == CHANGED
    assert marked(lecturer, "jo_41")[0] == 90


def test_only_a_new_upload_changes_a_folder_or_gets_a_warning(lecturer, course, caplog):
    def upload(student, name="tiny.ipynb"):
        return f"{student}_assignsubmission_file/{name}"

    same, new = attempt(course), attempt(course, double="# second")
    first = {upload("Participant_71"): same, upload("Participant_72", "work/tiny.ipynb"): same}
    download(course, "tiny", "first.zip", first | {upload("Participant_72", "work/a/b.py"): ""})
    lecturer.collect()
    assert (course / "submitted/Participant_72/tiny/a/b.py").exists()
    for student in lecturer.rows():
        (course / "submitted" / student / "tiny/my notes.txt").touch()
    download(course, "tiny", "a.zip", {upload("Jo_71"): same, upload("Al_72"): new}, day=2)
    lecturer.collect()
    assert list(lecturer.rows()) == ["Participant_71", "Participant_72"]
    kept = sorted(notes.relative_to(course).parts[:2] for notes in course.rglob("my notes.txt"))
    assert kept == [("downloaded", "tiny"), ("submitted", "Participant_71")]
    assert "tiny.ipynb of first.zip: a.zip replaces it" in caplog.text and "_71" not in caplog.text
    caplog.clear()
    lecturer.collect()
    assert not caplog.text


def test_uploads_that_may_be_one_student_s_never_get_two_marks(lecturer, course):
    names = ["doejo_41_900_7_tiny.ipynb", "roejo_41_950_7_tiny.ipynb"]
    names += ["2_1_43_901_tiny.ipynb", "2_2_44_902_tiny.ipynb"]
    download(course, "tiny", "1.zip", dict.fromkeys(names, attempt(course)))
    lecturer.collect()
    statuses = {student: row[3] for student, row in lecturer.rows().items()}
    groups, twins = ("2_1", "2_2"), ("doejo_41", "roejo_41")
    assert statuses == dict.fromkeys(groups, "not autograded") | dict.fromkeys(
        twins, "not recognised"
    )
    download(course, "tiny", "2.zip", {"anon_aB3x9_900_tiny.ipynb": attempt(course)})
    with pytest.raises(marking("collecting").CannotCollect, match="without names"):
        lecturer.collect()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("c.Confinement.enabled = true", r"line \d+ of settings.py: name 'true'"),
        ("c.Confinement.enabled = 'no'", "expected a boolean"),
        ("c.Confinement.gigabytes = '4 GB'", "expected a float"),
        ("c.Confinment.enabled = True", "no setting Confinment.enabled"),
        ("c.Execute.timout = 5", "no setting Execute.timout"),
        ("c.LateSubmissionPlugin.penalty_method = 'half'", "'none', 'zero'"),
        ("c.AssignLatePenalties.plugin_class = 'late.Rule'", "late.Rule"),
    ],
)
def test_a_mistake_in_the_settings_is_named_in_one_line(lecturer, course, line, message):
    add_setting(course, "c.Execute.timeout = None\nc.CourseDirectory.ignore.append('*.tmp')")
    assert lecturer.rows() == {}
    add_setting(course, line)
    with pytest.raises(SystemExit, match=message) as stop:
        lecturer.rows()
    assert "\n" not in str(stop.value)


def shown(cell, files=None):
    """A text cell as Formgrader's page has it."""
    marking("harmless").make_harmless(cell, files or {})
    html = marking("harmless").from_markdown(cell.source)
    return BeautifulSoup(html, "html.parser")


def test_a_written_answer_looks_as_it_did_in_jupyterlab(plug_ins):
    text = "x<sub>1</sub><br>$a<b_1*c_2*$\n\n$$\\frac12$$\n\n|a|b|\n|-|-|\n|0.25|1.125|\n\n"
    text += (
        "```\nif a<b:\n\n    *c*\n```\n![](attachment:a.png) ![](my%20proof.png) ![](attachment:b)"
    )
    cell = new_markdown_cell(text, attachments={"a.png": {"image/png": "AAAA"}})
    page = shown(cell, {"my proof.png": b"abc"})
    assert page.sub.text == "1" and page.br and "table-bordered" in page.table["class"]
    assert "$a<b_1*c_2*$" in page.text and "$$\\frac12$$" in page.text
    assert page.pre.text == "if a<b:\n\n    *c*\n"
    assert [image["src"][-5:] for image in page("img")] == [",AAAA", ",YWJj"]
    assert "not handed in: attachment:b" in page.text


def test_nothing_of_a_student_s_can_run_in_the_marker_s_browser(plug_ins):
    html = """<script>go()</script><b onclick="go()" id="answer" class="score">x</b></div></div>
    <a href="javascript:go()">x</a><a href="data:text/html,go()">x</a><iframe src="a"></iframe>
    <img src="data:image/png;base64,AA" onerror="go()"><p style="position:fixed">x</p>"""
    cell = new_code_cell(outputs=[new_output("display_data", {"text/html": html})])
    cell.outputs[0].data["application/javascript"] = "go()"
    marking("harmless").make_harmless(cell, {})
    for page in (cell.outputs[0].data, shown(new_markdown_cell(f"[x](javascript:go()) {html}"))):
        assert not re.search(r"go\(\)|<iframe|fixed|id=|class=", str(page))
