import shutil

import pytest

from tests.assignments import tiny
from tests.lecturer import COURSE, nbgrader, new_course, require_nbgrader


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("released"))
    tiny.write_source(course)
    nbgrader(course, "generate_assignment", "tiny")
    return course


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released, tmp_path / "my course")


@pytest.fixture(scope="module")
def plug_ins():
    """Makes assignments/marking importable, with a kernel that starts at once."""
    require_nbgrader()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(COURSE)
        patch.setattr(tiny.marking("autograding"), "new_kernel", tiny.quick_kernel)
        yield


@pytest.fixture
def real_kernel(plug_ins, monkeypatch):
    new_kernel = tiny.marking("kernel").new_kernel
    monkeypatch.setattr(tiny.marking("autograding"), "new_kernel", new_kernel)


@pytest.fixture
def lecturer(plug_ins, course):
    lecturer = tiny.Lecturer(course)
    yield lecturer
    lecturer.book.close()
