"""Students' IDs: from the names of the files in a platform's zip, and in a CSV."""

import pytest

from l2s_teach.commands.spreadsheet import as_text
from l2s_teach.commands.uploads import known_as, upload_named


@pytest.mark.parametrize(
    ("path", "student", "name"),
    [
        ("Jo Doe_71_assignsubmission_file/a.ipynb", "Jo Doe_71", "a.ipynb"),
        ("Jo Doe_71_assignsubmission_file_/in/a.ipynb", "Jo Doe_71", "in/a.ipynb"),
        ("Jo Doe_71_assignsubmission_file_a_1_2_b.ipynb", "Jo Doe_71", "a_1_2_b.ipynb"),
        ("all/Participant_7_assignsubmission_onlinetext/t.html", "Participant_7", "t.html"),
        ("Default group_assignsubmission_file/a.ipynb", "Default group", "a.ipynb"),
        ("Jo_7_assignsubmission_file/..//../a.py", "Jo_7", "a.py"),
        ("doejo_41_900_a_1_2_b.ipynb", "doejo_41", "a_1_2_b.ipynb"),
        ("doejo_41_900_20271234_a.ipynb", "doejo_41", "20271234_a.ipynb"),
        ("doejo_41_900_x_7_assignsubmission_file_a", "doejo_41", "x_7_assignsubmission_file_a"),
        ("müllerzoë_LATE_41_900_a.ipynb", "müllerzoë_41", "a.ipynb"),
        ("शर्मा_41_900_a.ipynb", "शर्मा_41", "a.ipynb"),
        ("LATE_anon_x7Yz2_900_a.ipynb", "anon_x7Yz2", "a.ipynb"),
        ("anon_12345_900_a.ipynb", "anon_12345", "a.ipynb"),
        ("doejo_41_text.html", "doejo_41", "text.html"),
    ],
)
def test_a_file_s_name_says_whose_it_is(path, student, name):
    assert upload_named(path)[:3] == (student, name, "LATE" in path)


def test_a_name_that_no_platform_gave_is_nobody_s():
    assert upload_named("searn.ipynb") is upload_named(".._assignsubmission_file/a.ipynb") is None


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("Zo\xeb_71_assignsubmission_file/a", "Zoe\u0308_71_assignsubmission_file/a", True),
        ("Participant_71_assignsubmission_file/a", "Jo_71_assignsubmission_file/a", True),
        ("Jo_71_assignsubmission_file/a", "Jo_72_assignsubmission_file/a", False),
        ("doejo_41_900_a", "roejo_LATE_41_950_a", True),
        ("2_1_41_900_a", "2_2_42_901_a", False),
        ("red_1_41_900_a", "blue_1_42_901_a", False),
    ],
)
def test_a_student_is_a_number_and_groups_stay_apart(first, second, are_one):
    student = upload_named(first).student
    assert (known_as(upload_named(second), [student]) == student) == are_one


def test_an_id_that_a_spreadsheet_would_change_follows_an_apostrophe():
    for student in ["=1+1", "@jo", "-x", "'t", "007", "1e5", "3-4", "mar12", "True", "1" * 16]:
        assert as_text(student) == f"'{student}"
    for student in ["20271234", "Doe, Jo", "e", "may", "s007", "2027abc", "O'Neil"]:
        assert as_text(student) == student
