"""A slip gets a few plain lines in a notebook, and no traceback."""

import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from l2s_teach import files, slips
from l2s_teach.commands import course


def test_a_missing_file_names_its_folder_and_a_similar_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.conllu").touch()
    assert files.existing_file("mine.conllu").samefile(tmp_path / "mine.conllu")
    with pytest.raises(FileNotFoundError, match="Did you mean mine.conllu") as caught:
        files.existing_file("mine.conll")
    assert str(tmp_path) in str(caught.value)
    for name, advice in [("no/such.txt", "Check its name"), (".", "is a folder")]:
        with pytest.raises(slips.Slip, match=advice):
            files.existing_file(name)


def test_an_extra_is_looked_for_but_not_imported(monkeypatch):
    monkeypatch.setattr(slips, "EXTRAS", {"here": ["this"], "neural": ["this", "absent_module"]})
    slips.require_extra("here")
    assert "this" not in sys.modules
    with pytest.raises(ImportError, match=r"needs absent_module\..*--extra neural.*\[neural\]"):
        slips.require_extra("neural")


def test_a_notebook_shows_the_message_alone(monkeypatch, tmp_path):
    monkeypatch.setenv("L2S_TEACH_DATA", str(tmp_path))
    sources = [
        "from l2s_teach import corpus, slips\ncorpus.read_conllu('absent.conllu')",
        "slips.EXTRAS['neural'] = ['absent_module']\nslips.require_extra('neural')",
        "corpus.treebanks.BASE_URL = 'tests-never-download://'\ncorpus.load_treebank('fr_fqb')",
    ]
    cells = [new_code_cell(s, metadata={"tags": ["raises-exception"]}) for s in sources]
    for cell in course.execute(new_notebook(cells=cells)).cells:
        error = cell.outputs[-1]
        assert error.traceback == error.evalue.splitlines()
        assert error.ename in ("MissingFile", "MissingExtra", "TreebankError")
