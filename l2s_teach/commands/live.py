"""The browser edition: JupyterLite, with the lessons that need no treebank.

Its Python is Pyodide, which the reader's browser fetches from Pyodide's own distribution, at the
version that JupyterLite's kernel names. What that distribution lacks is served by the site. All of
it is loaded as the kernel starts, so that no notebook has to install anything.
"""

import json
import shutil
import subprocess
import sys
import zlib
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_core.paths import jupyter_path

from l2s_teach.commands import course
from l2s_teach.commands.wheels import Wheel, course_wheel, installed_wheel

FROM_PYODIDE = "matplotlib networkx numpy packaging platformdirs requests tqdm typing-extensions"
FROM_THE_SITE = "anywidget comm ipywidgets pooch psygnal"
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
OUR_EXTENSION = Path(__file__).with_name("lite_extension")
REPLACED = "@jupyterlab/notebook-extension:cell-executor"  # by our extension's
SETTINGS = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 3}}  # seconds


def runs_in_browser(lesson: Path) -> bool:
    """Whether a lesson is part of this edition."""
    return not course.needs(lesson)


def build(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write JupyterLite to a new folder, with these notebooks and other files under their paths."""
    with TemporaryDirectory() as scratch:
        source = Path(scratch)
        for name, content in files.items():
            (source / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (source / "files" / name).write_bytes(content)
        wheels = [course_wheel(), *map(installed_wheel, FROM_THE_SITE.split())]
        for name, settings in configuration(wheels).items():
            (source / name).write_text(json.dumps(settings), encoding="utf-8")
        command = [sys.executable, "-P", "-X", "utf8", "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=source, capture_output=True)
        if done.returncode:
            sys.stderr.buffer.write(done.stderr)
            raise OSError("JupyterLite could not be built, so the site is left as it was")
        shutil.move(source / "_output", folder)
    (folder / "wheels").mkdir()
    for wheel in wheels:
        (folder / address(wheel).partition("?")[0]).write_bytes(wheel[1])


def address(wheel: Wheel) -> str:
    """Where the site serves a wheel, such as wheels/comm.whl?1234/comm-0.2-py3-none-any.whl.

    The file has the same name in every build, so a tab that was opened before a new build still
    finds it. The query changes with the content, so no browser takes an old wheel from its cache.
    Pyodide reads the package's name and version after the last slash.
    """
    name, content = wheel
    return f"wheels/{name.partition('-')[0]}.whl?{zlib.crc32(content)}/{name}"


def configuration(wheels: list[Wheel]) -> dict[str, object]:
    """JupyterLite's three files of settings: for the build, for the page, and for JupyterLab."""
    extensions = [str(path) for path in (*map(find_extension, EXTENSIONS), OUR_EXTENSION)]
    # These addresses start from the kernel's worker, which is in extensions/KERNEL/static/.
    packages = [*FROM_PYODIDE.split(), *(f"../../../../{address(wheel)}" for wheel in wheels)]
    return {
        "jupyter_lite_config.json": {
            "LiteBuildConfig": {
                "apps": ["lab"],
                "federated_extensions": extensions,
                "ignore_sys_prefix": True,  # the other extensions of this environment stay here
                "no_sourcemaps": True,
                "no_unused_shared_packages": True,
            }
        },
        "jupyter-lite.json": {
            "jupyter-lite-schema-version": 0,
            "jupyter-config-data": {
                "appName": "Learning to search",
                "disabledExtensions": [REPLACED],
                "litePluginSettings": {
                    f"{KERNEL}:kernel": {"loadPyodideOptions": {"packages": packages}}
                },
            },
        },
        "overrides.json": SETTINGS,
    }


def find_extension(name: str) -> Path:
    """The folder of an installed JupyterLab extension. This environment's comes first."""
    for place in [f"{sys.prefix}/share/jupyter/labextensions", *jupyter_path("labextensions")]:
        if Path(place, name).is_dir():
            return Path(place, name)
    raise FileNotFoundError(f"JupyterLab's extension {name} is not installed")
