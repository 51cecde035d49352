"""Pack installed packages as wheels for the browser. This needs no network and no build tool.

Each widget package then has the very version of its JupyterLab extension.
"""

from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from l2s_teach.files import MATERIAL, PACKAGE

# The lessons and the docs are left out because they hold solutions. The rest has no use there.
UNUSED = {"notebooks", "docs", "commands", "tests", "labextension", "nbextension", "__pycache__"}
MACHINE_CODE = {".so", ".pyd"}  # psygnal has its Python source beside each such file

Files = dict[str, bytes]  # by their path in the wheel
Wheel = tuple[str, bytes]  # its file's name and content


def course_wheel() -> Wheel:
    """The library, the widgets and the exercises' checks."""
    checks = read_folder(MATERIAL / "notebooks" / "checks", "l2s_teach/notebooks/checks")
    return pack("l2s-teach", read_folder(PACKAGE, "l2s_teach") | checks)


def installed_wheel(name: str) -> Wheel:
    """A package of pure Python, whose folder has its name."""
    return pack(name, read_folder(Path(str(distribution(name).locate_file(name))), name))


def read_folder(folder: Path, place: str) -> Files:
    """The files of a folder that the browser needs, to be put at this place in a wheel."""
    return {
        f"{place}/{name.as_posix()}": path.read_bytes()
        for path in folder.rglob("*")
        if UNUSED.isdisjoint((name := path.relative_to(folder)).parts)
        and not any(part.startswith(".") for part in name.parts)
        and path.is_file()
        and path.suffix not in MACHINE_CODE
    }


def pack(name: str, files: Files) -> Wheel:
    """A wheel of these files, with the installed package's version and licence."""
    installed = distribution(name)
    stem = f"{name.replace('-', '_')}-{installed.version}"
    licences = (file for file in installed.files or [] if "LICENSE" in file.name)
    about = {file.name: file.read_binary() for file in licences if ".dist-info" in file.parts[0]}
    about["METADATA"] = (
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {installed.version}\n".encode()
    )
    about["WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files = files | {f"{stem}.dist-info/{file}": content for file, content in about.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{path},,\n" for path in sorted([*files, record])).encode()

    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", buffer.getvalue()
