"""The l2s-teach command. Each subcommand imports what it needs, so that --help is quick."""

import os
import sys
import sysconfig
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from l2s_teach.commands.parse_options import add_parse_arguments
from l2s_teach.files import MATERIAL, user_path
from l2s_teach.slips import Slip, require_extra


def lab(arguments: Namespace) -> None:
    """Copy the course to DIR, never over your work, and open it in JupyterLab."""
    from jupyterlab.labapp import LabApp

    from l2s_teach.commands import copying

    folder, first = copying.prepare_lab(arguments.folder, arguments.course)
    os.chdir(folder)  # where JupyterLab's terminals start
    # This environment's kernel, and its commands for `!l2s-teach` in a cell, come before others.
    prepend("JUPYTER_PATH", Path(sys.prefix, "share", "jupyter"))
    prepend("PATH", Path(sysconfig.get_path("scripts")))
    defaults = {
        "--ServerApp.root_dir": Path.cwd(),
        "--ServerApp.contents_manager_class": "l2s_teach.commands.server.StillPictures",
        "--MappingKernelManager.kernel_manager_class": "l2s_teach.commands.server.ServerKernel",
        "--LabApp.default_url": f"/lab/tree/{quote(first)}",
    }
    given = {option.split("=")[0] for option in arguments.jupyter_options}
    options = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    LabApp.launch_instance([*options, *arguments.jupyter_options])


def handout(arguments: Namespace) -> None:
    """Write the course to DIR without its solutions, never over an existing notebook."""
    from l2s_teach.commands import copying

    copying.write_handout(arguments.folder, arguments.course, arguments.with_solutions)


def progress(arguments: Namespace) -> None:
    """Show which exercises have passed, in one student's saved notebooks or in a whole class's."""
    from l2s_teach.commands.progress import run

    run(arguments.paths, arguments.csv)


def download(arguments: Namespace) -> None:
    """Fetch every treebank now, into the folder in L2S_TEACH_DATA or else your cache."""
    from l2s_teach.corpus import treebanks

    if not arguments.check:
        count = len(treebanks.download_treebanks())
        print(f"All {count} treebank files are in {treebanks.data_folder()}")
        return
    failures = 0
    for address, fault in treebanks.check_addresses():
        print(f"FAILED {address}: {fault}" if fault else f"ok     {address}", flush=True)
        failures += bool(fault)
    if failures:
        raise Slip(f"{failures} of {len(treebanks.REGISTRY)} addresses failed the check")


def parse(arguments: Namespace) -> None:
    """Train a parser on one language, and parse a tagged file of another."""
    from l2s_teach.commands.parse import run

    run(arguments)


def html(arguments: Namespace) -> None:
    """Write the course to DIR as web pages, which need no kernel and no network."""
    require_extra("site")
    from l2s_teach.commands.omissions import checked_course
    from l2s_teach.commands.pages import write_pages

    chosen = checked_course(arguments.course)
    home = write_pages(arguments.folder, not arguments.without_solutions, arguments.live, chosen)
    if arguments.live:
        print(f"The site is in {home.parent}. Its live lessons need a web server. To try them:")
        print(f'python -m http.server --bind 127.0.0.1 -d "{home.parent}"')
    else:
        print(f"Open {home}")


def refresh(arguments: Namespace) -> None:
    """For authors: re-execute and clean the notebooks of a checkout."""
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    from l2s_teach.commands import course

    paths = [path.resolve() for path in arguments.notebooks or course.lessons()]
    for path in paths:
        if path.suffix != ".ipynb" or not path.is_file():
            raise FileNotFoundError(f"{path} is not a notebook file")
        in_checkout = (MATERIAL / "pyproject.toml").is_file()
        if not (arguments.force or in_checkout and path.parent == MATERIAL / "notebooks"):
            raise ValueError(
                f"{path} is not in the notebooks folder of this package's checkout;"
                " add --force to replace its outputs and metadata all the same"
            )
    for path in paths:
        print(f"Running {path.name}", flush=True)
        try:
            course.refresh(path)
        except CellExecutionError as error:
            cause = f"a cell raised {error.ename}: {error.evalue}"
            raise ValueError(f"{path} is left as it was, because {cause}") from None
        except DeadKernelError:
            raise OSError(f"{path} is left as it was, because its kernel died") from None


def prepend(variable: str, folder: Path) -> None:
    """Put a folder first in an environment variable that lists folders."""
    os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))


class OneLineParser(ArgumentParser):
    """Reports a mistake in the arguments on one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def make_parser() -> ArgumentParser:
    """The command's grammar."""
    parser = OneLineParser(
        prog="l2s-teach", description="A course on learning to search. Start with: l2s-teach lab"
    )
    parser.add_argument("--version", action="version", version=version("l2s-teach"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(run: Callable[[Namespace], None]) -> ArgumentParser:
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        return command

    def add_with_course(run: Callable[[Namespace], None]) -> ArgumentParser:
        command = add(run)
        about = "a course of your own, as a TOML file: see docs/adapting.md"
        command.add_argument("--course", type=user_path, metavar="FILE", help=about)
        return command

    command = add_with_course(lab)
    command.usage = "%(prog)s [-h] [DIR] [--course FILE] [-- JUPYTER_OPTIONS]"
    command.epilog = "Example: l2s-teach lab my-course -- --no-browser --port=8890"
    command.add_argument(
        "folder",
        type=user_path,
        nargs="?",
        metavar="DIR",
        help="(default: l2s-course, or the current folder if it holds the course)",
    )
    command = add_with_course(handout)
    command.add_argument("folder", type=user_path, metavar="DIR")
    command.add_argument("--with-solutions", action="store_true", help="keep the solutions")
    command = add(progress)
    command.add_argument(
        "paths",
        type=user_path,
        nargs="+",
        metavar="PATH",
        help="a student's folder, a folder of students, or a zip from Moodle or Canvas",
    )
    command.add_argument("--csv", type=user_path, metavar="FILE", help="also write the table here")
    add(download).add_argument(
        "--check",
        action="store_true",
        help="for maintainers: fetch every file afresh, test its checksum, and keep nothing",
    )
    add_parse_arguments(add(parse))
    command = add_with_course(html)
    command.add_argument("folder", type=user_path, metavar="DIR")
    command.add_argument("--without-solutions", action="store_true", help="as in a handout")
    command.add_argument(
        "--live", action="store_true", help="add the lessons that run in the reader's browser"
    )
    command = add(refresh)
    command.add_argument(
        "notebooks", type=user_path, nargs="*", metavar="NOTEBOOK", help="(default: every lesson)"
    )
    command.add_argument("--force", action="store_true", help="accept a notebook from elsewhere")
    return parser


def parse_arguments(words: Sequence[str]) -> Namespace:
    """Read the command line. For `lab`, all that follows -- is JupyterLab's."""
    parser, words = make_parser(), list(words) or ["--help"]
    if words[0] != "lab":
        return parser.parse_args(words)
    cut = words.index("--") if "--" in words else len(words)
    arguments, unknown = parser.parse_known_args(words[:cut])
    if unknown:
        parser.error(f"unexpected {unknown[0]}; JupyterLab's options go last, after --")
    arguments.jupyter_options = words[cut + 1 :]
    return arguments


def main(words: Sequence[str] | None = None) -> None:
    """Run the command. A fault in the user's input or files gets a message and no traceback."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parse_arguments(sys.argv[1:] if words is None else words)
    if data := os.environ.get("L2S_TEACH_DATA"):
        os.environ["L2S_TEACH_DATA"] = str(user_path(data).resolve())  # kernels start elsewhere
    try:
        arguments.run(arguments)
    except Slip as slip:
        sys.exit(f"l2s-teach: {slip}")
    except (OSError, ValueError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        sys.exit("l2s-teach: " + " ".join(message.splitlines()))
    except KeyboardInterrupt:
        sys.exit(130)
