"""What `lab` and `handout` copy: which course, and with its solutions or without."""

from pathlib import Path

from l2s_teach.commands import copies, originals
from l2s_teach.commands.omissions import checked_course, stock_course
from l2s_teach.commands.originals import Originals, originals_of


def prepare_lab(named: Path | None, file: Path | None) -> tuple[Path, str]:
    """Fill a student's folder. Returns the folder, and the place of the lesson to open."""
    folder = named or copies.default_folder()
    sign = copies.handout_sign(folder)
    if not (sign or named or folder.exists()):
        sign = copies.moved_aside(Path())
    given = chosen(file, folder) if file else copies.remembered(folder, sign)
    if not given and copies.lost_originals(folder):
        print(
            f"{originals.FILE} is missing, so no lesson is restored. Your lecturer has that file."
        )
        return folder, ""
    if given and given.is_handout:
        sign = sign or file or folder / originals.FILE
    if sign:
        print(f"This is a handout, as {sign} shows, so lessons come without solutions.")
    given = given or originals_of(stock_course())
    copies.copy_and_report(folder, given, solutions=not sign, remember=bool(file))
    return folder, given.lessons[0]


def write_handout(folder: Path, file: Path | None, solutions: bool) -> None:
    """Write a course for students. With no file, a folder that has a lecturer's course keeps it."""
    given = None if file else copies.remembered(folder)
    if not given or given.is_stock:
        given = chosen(file, folder)
    if not solutions and (leak := copies.with_solutions(folder.rglob("*.ipynb"))):
        if not copies.handout_sign(folder):
            raise FileExistsError(f"{leak} holds solutions; give the handout a new folder")
        print(f"{leak} holds solutions. Take it out before you share this folder.")
    used = (folder / originals.FILE).exists()
    copies.copy_and_report(folder, given, solutions, remember=True)
    if file and used:
        print(
            f"{folder} already held a course, and none of its lessons was replaced or removed."
            " For a handout that has all your changes, name a new folder."
        )


def chosen(file: Path | None, folder: Path) -> Originals:
    """The course of the option --course, to be copied to a folder."""
    if file and file.suffix == Path(originals.FILE).suffix:
        return originals.load(file)
    described = checked_course(file)
    if described.file.is_relative_to(folder.resolve()):
        raise ValueError(f"{folder} holds your course file and its sources; name a new folder")
    return originals_of(described)
