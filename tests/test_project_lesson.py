"""Routes through lesson 12 that Run All does not take."""

import subprocess
import sys

import pytest

from l2s_teach.commands import course
from l2s_teach.search import Perceptron, aggrevate, check_task, save_policy
from l2s_teach.slips import Slip

CELLS = [cell for cell in course.read(course.lessons()[12]).cells if cell.cell_type == "code"]


def source(*beginnings):
    """The cells that hold these words, as one program."""
    return "\n".join(cell.source for cell in CELLS if any(b in cell.source for b in beginnings))


def after_the_imports(*beginnings):
    """The names that the imports and those cells define."""
    names = {}
    exec(source("import numpy", "import Slip", *beginnings), names)
    return names


@pytest.mark.parametrize(
    ("change", "trains"), [("", True), ("Vowels.expert = lambda *_: 'z'", False)]
)
def test_the_project_cells_need_only_the_imports_and_stop_at_a_mistake(change, trains):
    names = after_the_imports("class Vowels")
    few = names["load_sample"]("en")[:4]
    names["load_sample"] = lambda _: few
    exec(f"{change}\n{source('my_tasks = ', 'TaskWalk(dict(')}", names)
    assert ("mine" in names) == trains


def test_the_easy_first_task_needs_only_the_imports_and_passes_the_check():
    names = after_the_imports("def phrase(", "class EasyFirst")
    assert check_task(names["EasyFirst"](*names["phrases"][0]))


def test_a_saved_model_labels_new_text_in_a_new_process_and_refuses_other_features(tmp_path):
    names = after_the_imports("def facts(", "class NewText", "class Entities")
    tasks = [names["Entities"]("We flew to Paris .".split(), "OOOBO")]
    save_policy(aggrevate(tasks, Perceptron(bits=12)).policy, tmp_path / "entities" / "model.npz")
    program = "\n".join(c.source for c in CELLS if "new-kernel" in c.metadata.get("tags", []))
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert "Paris/B" in printed
    assert "cannot be used with the features 'entity features, version 2'" in printed


@pytest.fixture
def read(tmp_path):
    def read_bytes(content):
        (tmp_path / "a.tsv").write_bytes(content)
        names = after_the_imports("def read_lines", "def read_columns")
        return names["read_columns"](tmp_path / "a.tsv")

    return read_bytes


def test_column_files_as_people_write_them(read):
    iob1 = "Paris NNP I-LOC\r\nMay NNP I-DATE\r\n \r\n\r\nin IN O\r\nLe NNP I-LOC\r\nMans NNP I-LOC"
    assert read(iob1.encode("utf-8-sig")) == [
        (["Paris", "May"], "BB"),
        (["in", "Le", "Mans"], "OBI"),
    ]
    assert read(b"in\tO\t\nNew York\tB \n") == [(["in", "New York"], "OB")]


@pytest.mark.parametrize(
    "content",
    [
        "# sent_id = 7\nOslo\tB\n#\tO\n\n# text = Plan B\n# a note\n1\tO\n# the end",
        "# sent_id = 7\r\nOslo B\r\n# O\r\n\r\n1 O\r\n",
        "Oslo NNP B-LOC\n# # O\n\n1 CD O\n",
        "1\tOslo\tB-LOC\n2\t#\tO\n\n1\t1\tO\n",
        "# two sentences\n0 Oslo NNP B\n1 # # O\n\n2 1 CD O\n",
    ],
)
def test_comments_and_a_column_of_numbers_are_not_words(read, content):
    assert read(content.encode()) == [(["Oslo", "#"], "BO"), (["1"], "O")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Paris LOC", "'Paris LOC'"),
        (b"in O\nNew York B", "'New York B' should have 2 columns"),
        (b"in\tO\n\tB", "should have 2 columns"),
        ("Orléans\tB".encode("latin-1"), "not UTF-8"),
        ("Paris\tB".encode("utf-16"), "not UTF-8"),
        (b"it\tO\nrains\tO", "no entity"),
        (b"", "no entity"),
    ],
)
def test_a_faulty_column_file_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(Slip, match=message):
        read(content)
