"""A lecturer's own course. The fixture `lecturer` follows docs/adapting.md."""

import re
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from l2s_teach.commands import course, pages
from l2s_teach.commands.cli import main
from l2s_teach.commands.course_file import read_course
from l2s_teach.files import MATERIAL
from tests.commands import dead_links, prose, refusal

PAGE = (MATERIAL / "docs" / "adapting.md").read_text(encoding="utf-8")
BLOCKS = [text for _, text in re.findall(r"^(```+)\w+\n(.*?)\n\1$", PAGE, re.DOTALL | re.MULTILINE)]
TOML, WORDS, CHECKS, TITLE, IMPORTS, STUB, SOLUTION, YOURS, HAND_OUT, PROGRESS, REPORT = BLOCKS
OURS = {path.name[:2]: path.name for path in course.lessons()}
MINE = "segmentation.ipynb"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def add_cell(name, cell):
    notebook = course.read(Path(name))
    notebook.cells.append(cell)
    nbformat.write(notebook, name)


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def text_of(path):
    return "\n".join(prose(path, Path(path).read_bytes()))


def describe(*lessons, files=("my_checks.py", "data")):
    write("course.toml", f'title = "Mine"\nlessons = {list(lessons)}\nfiles = {list(files)}')


def hand_out(folder="class"):
    main(["handout", folder, "--course", "course.toml"])


@pytest.fixture(autouse=True)
def lecturer(launches):
    """Steps 1 and 2, in an empty folder."""
    write("course.toml", TOML)
    write("data/words.txt", WORDS)
    write("my_checks.py", CHECKS)
    cells = [
        new_markdown_cell(TITLE),
        new_code_cell(IMPORTS),
        new_code_cell(STUB, metadata={"tags": ["exercise"]}),
        new_markdown_cell(SOLUTION, metadata={"tags": ["solution"]}),
        new_code_cell(YOURS),
    ]
    kernel = {"name": "the-lecturers-own", "display_name": "Mine"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), MINE)


@pytest.mark.slow
def test_from_the_page_to_a_students_progress(capsys):
    main(shlex.split(HAND_OUT.splitlines()[0])[1:])
    assert "Left out" not in capsys.readouterr().out
    shutil.copytree("six-weeks", student := Path("handed-in", "student-1"))
    for source in ("my_checks.py", "data/words.txt", MINE, "course.toml"):
        Path(source).unlink()  # the student has only the handout

    notebook = course.read(student / MINE)
    assert notebook.metadata.kernelspec == course.KERNEL
    answer = re.search(r"def .*?\n.*?\n", SOLUTION)[0]
    notebook.cells[2].source = STUB.replace("def boundaries(words):\n    return ...\n", answer)
    nbformat.write(course.execute(notebook, student), student / MINE)
    assert notebook.cells[3].outputs[0].text == "the black cat BIIBIIIIBII\na queue BBIIII\n"

    main(shlex.split(PROGRESS)[1:])
    printed = capsys.readouterr().out
    assert re.search(r"student-1 +1/\d+ +\+\n", printed) and "A: Boundaries" in printed


@pytest.mark.slow
def test_the_pages_site_has_the_courses_pages_files_and_slides(site_extra, capfd):
    main(shlex.split(HAND_OUT.splitlines()[1])[1:])
    assert capfd.readouterr().err == ""
    site = files_in("site")
    lessons = [*(OURS[f"0{k}"] for k in range(6)), MINE]
    top = {name for name in site if re.fullmatch(r"[^/]*\.html", name)}
    expected = {name.replace(".ipynb", ".html") for name in lessons}
    assert top == expected | {"index.html", "lectures.html", "search.html"}
    live = {name[len("live/files/") :] for name in site if name.startswith("live/files/")}
    assert {name for name in live if not name.startswith("docs/")} == {
        *lessons,
        *("my_checks.py", "data/words.txt"),
    }
    assert b"<title>Word segmentation &#8212; Structured prediction" in site["segmentation.html"]
    assert not any(b"<summary>Solution" in content for content in site.values())
    for name in top:
        for link in re.findall(r'(?:href|src)="([^":#?]+)[#?"]', site[name].decode()):
            assert link in site, (name, link)


def test_contents_and_next_links_follow_the_course():
    describe("00", "03", MINE, "12", "01")
    hand_out()
    order = [OURS["00"], OURS["03"], MINE, OURS["12"], OURS["01"]]
    texts = [text_of(f"class/{name}") for name in order]
    assert re.findall(r"^\|.*\]\((.*\.ipynb)\)", texts[0], re.MULTILINE) == order[1:]
    assert "[Word segmentation](segmentation.ipynb) | Where does one word end? |" in texts[0]
    following = [re.findall(r"^Next: \[.*\]\((.*)\)\.$", text, re.MULTILINE) for text in texts]
    assert following == [*([name] for name in order[1:]), []]
    assert "](docs/project.md" in texts[3] and dead_links(files_in("class")) == []
    assert dead_links(pages.gather(read_course(Path("course.toml")), True)) == []


def test_a_lecturers_own_table_and_front_page_stay_theirs():
    table = (
        f"| Date | Lesson |\n|--|--|\n| 3 May | [One]({OURS['01']}) |\n| 10 May | [Two]({MINE}) |"
    )
    write("welcome.md", f"# Welcome\n\n{table}")
    write("course.toml", 'title = "Mine"\nlessons = ["01"]\nhome = "welcome.md"')
    index = pages.gather(read_course(Path("course.toml")), True)["index.md"].decode()
    assert f"| 3 May | [One]({OURS['01']}) |\n| 10 May | Two |" in index


def test_lab_restores_only_the_handouts_course(launches, capsys):
    describe(MINE, "01")
    hand_out()
    before = files_in("class")
    shutil.copytree("class", "student", ignore=shutil.ignore_patterns(".*"))
    for name in (MINE, OURS["01"], "data/words.txt"):
        Path("student", name).unlink()
    write("student/my_checks.py", "# the student's own edit")
    main(["lab", "student"])
    main(["handout", "student"])
    assert files_in("student") == before | {"my_checks.py": b"# the student's own edit"}
    assert f"--LabApp.default_url=/lab/tree/{MINE}" in launches[0]
    assert capsys.readouterr().out.endswith("start again: my_checks.py\n")


def test_ours_is_never_a_newer_version_of_the_lecturers(capsys):
    shutil.copy(MATERIAL / "notebooks" / OURS["01"], ".")
    add_cell(OURS["01"], new_markdown_cell("My remark."))
    describe("00", OURS["01"])
    hand_out()
    assert f"]({OURS['01']})" in text_of(f"class/{OURS['00']}")
    main(["lab", "class"])
    Path("class", "course.l2s").unlink()
    before = files_in("class")
    main(["lab", "class"])
    assert files_in("class") == before
    printed = capsys.readouterr().out
    assert "course.l2s is missing" in printed and "newer version" not in printed


def test_a_new_course_file_adds_a_week_and_names_what_changed(capsys):
    describe(MINE)
    hand_out()
    add_cell(f"class/{MINE}", new_code_cell("work = 1"))
    work = Path("class", MINE).read_bytes()
    add_cell(MINE, new_markdown_cell("A correction."))
    describe(MINE, "01")
    hand_out("second")
    shutil.copy("second/course.l2s", "class")
    main(["lab", "class"])
    *_, restored, newer = capsys.readouterr().out.splitlines()
    assert restored.endswith(OURS["01"]) and "newer" in newer and newer.endswith(MINE)
    assert Path("class", MINE).read_bytes() == work


def test_a_lesson_that_lacked_its_figure_has_a_newer_version(capsys):
    write("figure.png", "")
    add_cell(MINE, new_markdown_cell("![A figure](figure.png)"))
    describe("00", MINE)
    hand_out()
    assert "new folder" not in capsys.readouterr().out
    describe("00", MINE, "01", files=["my_checks.py", "data", "figure.png"])
    hand_out()
    *_, newer, advice = capsys.readouterr().out.splitlines()
    assert "newer version" in newer and newer.endswith(f": {MINE}")  # and not lesson 00
    assert advice.endswith("name a new folder.")
    Path("class", MINE).unlink()
    main(["lab", "class"])
    assert "![A figure](figure.png)" in text_of(f"class/{MINE}")
    assert "newer version" not in capsys.readouterr().out


def test_an_edited_copy_that_is_still_listed_by_number_is_named(capsys):
    shutil.copy(MATERIAL / "notebooks" / OURS["01"], ".")
    describe("01", MINE)
    hand_out()
    assert f'For your copy, write "{OURS["01"]}"' in capsys.readouterr().out
    describe(OURS["01"], MINE)
    hand_out("second")
    assert "Left out" not in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("command", ["lab", "handout"])
def test_a_forgotten_course_option_is_pointed_out(command, capsys):
    main([command, "class"])
    assert "add: --course course.toml" in capsys.readouterr().out
    main([command, "second", "--course", "course.toml"])
    main([command, "second"])
    assert "stock course" not in capsys.readouterr().out


def test_no_solution_is_in_a_handout_or_comes_back_to_it():
    add_cell(MINE, new_code_cell("SECRET = 1", metadata={"tags": ["solution"]}))
    shutil.copy(MINE, "data/quiz.ipynb")
    describe(MINE)
    hand_out()
    Path("class", MINE).unlink()
    main(["lab", "class", "--course", "course.toml"])
    with ZipFile("class/course.l2s") as archive:
        contents = [*files_in("class").values(), *map(archive.read, archive.namelist())]
    assert not any(b"SECRET" in text or b"<summary>Solution" in text for text in contents)
    main(["lab", "trial", "--course", "course.toml"])
    assert b"SECRET" in Path("trial", MINE).read_bytes()
    assert "holds solutions" in refusal("handout", "trial")


def test_a_solution_that_lacks_its_tag_is_not_handed_out():
    add_cell(MINE, new_markdown_cell(SOLUTION))
    describe(MINE)
    assert f"cell 6 of {MINE} holds" in refusal("handout", "class", "--course", "course.toml")
    assert not Path("class").exists()


def test_the_lecturers_sources_are_never_made_a_handout():
    describe(MINE)
    before = files_in(".")
    assert "name a new folder" in refusal("lab", ".", "--course", "course.toml")
    assert files_in(".") == before


def test_a_lesson_in_a_subfolder_keeps_its_place_and_its_figures():
    cell = new_markdown_cell(
        f"![a](d%C3%A9j%C3%A0.svg) [b](../{OURS['01']}) ![c](attachment:c.png)"
    )
    cell.attachments = {"c.png": {"image/png": "AAAA"}}
    write("week 2/déjà.svg", "<svg/>")
    nbformat.write(new_notebook(cells=[cell]), "week 2/no title.ipynb")
    describe("week 2/no title.ipynb", "01", files=["week 2"])
    hand_out()
    assert cell.source in text_of("class/week 2/no title.ipynb")
    site = pages.gather(read_course(Path("course.toml")), True, with_live=True)
    page = "\n".join(prose(".ipynb", site["week 2/no title.ipynb"]))
    assert page.startswith("# no title") and "(data:image/png;base64,AAAA)" in page
    assert '<img alt="a" src="d%C3%A9j%C3%A0.svg">' in page
    assert 'href="../live/lab/index.html?path=week%202/no%20title.ipynb"' in page


def test_a_course_file_as_windows_saves_it():
    text = (
        "title = 'Été'\r\nlessons = [0, '1']\r\nfiles = ['data\\words.txt', './my_checks.py']\r\n"
    )
    Path("course.toml").write_bytes(text.encode("utf-8-sig"))
    chosen = read_course(Path("course.toml"))
    assert chosen.title == "Été" and list(chosen.lessons) == [OURS["00"], OURS["01"]]
    assert list(chosen.files) == ["data/words.txt", "my_checks.py"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"segmentation', '"segmantation', "Did you mean segmentation.ipynb?"),
        ("words.txt", "word.txt", "Did you mean words.txt?"),
        ("data/words", r"data\train", r'write / between the folders of "data\train.txt"'),
        ("words.txt", "*.txt", "List each file, or a whole folder"),
        ('"05"', '"55"', "no lesson 55"),
        ('"05"', "05", "not valid TOML"),
        ('"05"', '"05_aggrevate.ipynb"', 'write "05"'),
        ('"05"', '"04"', "twice"),
        ('"05"', '"my_checks.py"', "List it in `files`"),
        ("lessons", "lesson", "Did you mean `lessons`?"),
        ("title", "# title", "`title` needs a line"),
        ("files = [", 'files = "a" # [', "`files` needs a line"),
        ("files", '[parts]\nA = "00"\nfiles', "Move it above"),
        ("files", 'parts = {A = "07"}\nfiles', "not in `lessons`"),
        ('"my_checks.py", ', "", "imports my_checks.py: add it to `files`"),
        ('"my_checks.py"', '"."', "holds the course file itself"),
        ('"segmentation.ipynb"', '"damaged.ipynb"', "damaged.ipynb is empty or damaged"),
    ],
)
def test_a_fault_in_the_course_file_gets_one_line(old, new, cause):
    write("damaged.ipynb", "[1]")
    write("course.toml", TOML.replace(old, new))
    assert cause in refusal("handout", "class", "--course", "course.toml")
    assert not Path("class").exists()


def test_each_file_that_is_left_out_gets_one_line(capsys):
    write("figure.png", "")
    shutil.copy(MINE, "quiz1.ipynb")
    add_cell(MINE, new_markdown_cell("![A figure](figure.png) and [notes](ntoes.md)"))
    add_cell(MINE, new_code_cell(f"print('{'長' * 200}', '/', '..')"))
    describe(MINE, files=["my_checks.py"])
    hand_out()
    left_out = re.findall(r"^Left out (\S+):", capsys.readouterr().out, re.MULTILINE)
    assert left_out == ["data/words.txt", "figure.png", "ntoes.md", "quiz1.ipynb"]
    assert "A figure and notes" in text_of(f"class/{MINE}")


@pytest.mark.parametrize("name", [None, "files/../outside.txt"])
def test_damaged_originals_are_refused(name):
    describe(MINE)
    hand_out()
    if name:
        with ZipFile("class/course.l2s", "a") as archive:
            archive.writestr(name, "")
    else:
        write("class/course.l2s", "half a download")
    assert "course.l2s is damaged" in refusal("lab", "class")
    assert not Path("outside.txt").exists()
