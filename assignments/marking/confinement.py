"""The command that starts Python under bubblewrap, with no network and few files in view."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from traitlets import Bool, Float
from traitlets.config import Configurable

from l2s_teach.corpus.treebanks import data_folder
from l2s_teach.files import PACKAGE

SYSTEM = [*map(Path, "/usr /bin /lib /lib64 /etc/alternatives /etc/fonts /etc/ld.so.cache".split())]
APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
CANNOT = "Nothing was marked, because students' code cannot be confined here: {}\n"
ADVICE = """On Linux, install bubblewrap (apt install bubblewrap). Or mark on a machine that holds
nothing else, with this line in settings.py:
    c.Confinement.enabled = False
"Confinement" in docs/assignments.md says more."""
APPARMOR_ADVICE = """AppArmor restricts bubblewrap on this machine. On Ubuntu 24.04, allow it with:
    sudo apt install apparmor-profiles
    sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
    sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""


class Confinement(Configurable):
    """What a submission's kernel may see and use."""

    enabled = Bool(True, help="If false, students' code has all your permissions.").tag(config=True)
    gigabytes = Float(4, help="The most memory that a kernel may ask for.").tag(config=True)

    def python(self, scratch: Path, work: Path, course: Path) -> list[str]:
        """A command for a Python that can write only in `scratch`, and starts in `work` there."""
        if not self.enabled:
            return [sys.executable]
        words = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent"]
        words += ["--new-session", "--proc", "/proc", "--dev", "/dev"]
        for name, place in [("tmp", "/tmp"), ("shm", "/dev/shm"), ("", str(scratch))]:
            (scratch / name).mkdir(exist_ok=True)
            words += ["--bind", str(scratch / name), place]
        words += read_only(visible(), course)
        compiled = user_cache_path("l2s-teach") / "compiled"  # saves time, if it is there
        words += ["--ro-bind-try", str(compiled), "/tmp/.cache/l2s-teach/compiled"]
        words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(work)]
        variables = {
            "PATH": os.defpath,
            "HOME": "/tmp",
            "LANG": "C.UTF-8",
            "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *user_packages()])),
            "L2S_TEACH_DATA": data_folder().resolve(),
            "OPENBLAS_NUM_THREADS": 1,  # or the memory asked for would grow with the cores
            "MALLOC_ARENA_MAX": 2,
        }
        most = int(self.gigabytes * 2**30)
        words += ["prlimit", f"--as={most}", f"--fsize={most}", "--core=0", sys.executable]
        # The lecturer's variables go before bubblewrap starts, or /proc would still show them.
        clean = ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
        return [*clean, shutil.which("bwrap") or "bwrap", *words]

    def fault(self, course: Path) -> str | None:
        """What to tell the lecturer, if a confined kernel cannot start."""
        if not self.enabled:
            return None
        if not shutil.which("bwrap"):
            return CANNOT.format("bubblewrap is not installed.") + ADVICE
        with TemporaryDirectory() as scratch:
            python = self.python(Path(scratch), Path(scratch), course)
            trial = [*python, "-c", "import ipykernel, l2s_teach"]
            done = subprocess.run(trial, capture_output=True, text=True)
        if not done.returncode:
            return None
        is_restricted = APPARMOR.exists() and APPARMOR.read_text().strip() == "1"
        return CANNOT.format(done.stderr.strip()) + (APPARMOR_ADVICE if is_restricted else ADVICE)


def user_packages() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


def visible() -> set[Path]:
    """The system, Python, the installed packages and the treebanks. Never a folder above these."""
    homes = {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)}
    python = [Path(home, part) for home in homes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    link = Path(sys.executable)
    while link.is_symlink():  # an environment's python may lead through other folders
        link = Path(os.path.normpath(link.parent / link.readlink()))
        if not any(map(link.is_relative_to, [*python, *SYSTEM])):
            python.append(link)
    treebanks = data_folder().resolve().glob("UD_*")
    return {*SYSTEM, *python, *map(Path, user_packages()), PACKAGE, *treebanks}


def read_only(paths: set[Path], course: Path) -> list[str]:
    """Bind the paths. If one holds the course's clone, as /usr may, an empty folder covers that."""
    course = course.resolve()
    clone = course.parent if (course.parent / "pyproject.toml").exists() else course
    holders = [path for path in paths if clone.is_relative_to(path.resolve())]
    covers = {path / clone.relative_to(path.resolve()) for path in holders}
    words = []
    for path in sorted(paths | covers):  # a folder comes before what is inside it
        words += ["--tmpfs", str(path)] if path in covers else ["--ro-bind-try", *[str(path)] * 2]
    return words + [word for path in covers for word in ("--remount-ro", str(path))]
