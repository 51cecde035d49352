"""Check the course as installed in another environment, with none of the test tools.

uv run python .ci/check_install.py ENVIRONMENT
"""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driver import Lab, centre, chromium, live_picture, run_up_to

ROOT = Path(__file__).resolve().parents[1]


def contents(folder: Path) -> dict[Path, bytes]:
    """The files under a folder, less those that Python and Jupyter leave behind."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    litter = {"__pycache__", ".ipynb_checkpoints"}
    return {p.relative_to(folder): p.read_bytes() for p in paths if litter.isdisjoint(p.parts)}


def main(environment: Path, home: Path) -> None:
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))

    def run(program: str, *arguments: str | Path) -> str:
        return subprocess.check_output([scripts / program, *arguments], cwd=home, text=True).strip()

    package = Path(run("python", "-c", "import l2s_teach; print(l2s_teach.__path__[0])"))
    assert package.is_relative_to(environment), package
    notebooks = contents(ROOT / "notebooks")
    expected = contents(ROOT / "l2s_teach") | {"notebooks" / n: c for n, c in notebooks.items()}
    differences = {name for name, _ in contents(package).items() ^ expected.items()}
    assert not differences, f"the installed files differ from the checkout's: {differences}"

    with Lab(home, scripts) as lab, chromium() as browser, lab.open(browser) as page:
        assert contents(lab.folder).keys() == notebooks.keys()
        picture = live_picture(run_up_to(page, "ClickTest("))
        page.mouse.click(*centre(picture))
        expect(picture).to_contain_text("Widgets work", timeout=60_000)

    run("l2s-teach", "html", "pages")
    run("l2s-teach", "handout", "handout")
    some = [path for path in sorted((home / "handout").iterdir()) if path.name[:2] in ("01", "09")]
    run("l2s-teach", "refresh", "--force", *some)
    print(f"The installed course has its {len(notebooks)} notebooks, opens, and runs.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
