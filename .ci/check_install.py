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
    lessons = {Path(path.name) for path in ROOT.glob("notebooks/*.ipynb")}
    expected = contents(ROOT / "l2s_teach") | {Path("README.md"): (ROOT / "README.md").read_bytes()}
    for folder in ("notebooks", "docs"):
        expected |= {folder / name: content for name, content in contents(ROOT / folder).items()}
    differences = {name for name, _ in contents(package).items() ^ expected.items()}
    assert not differences, f"the installed files differ from the checkout's: {differences}"

    with Lab(home, scripts) as lab, chromium() as browser, lab.open(browser) as page:
        assert {path for path in contents(lab.folder) if path.parts[0] != "docs"} == lessons
        picture = live_picture(run_up_to(page, "ClickTest("))
        page.mouse.click(*centre(picture))
        expect(picture).to_contain_text("Widgets work", timeout=60_000)

    html = [scripts / "l2s-teach", "html", "pages"]
    refusal = subprocess.run(html, cwd=home, capture_output=True, text=True).stderr
    assert "--extra site" in refusal and len(refusal.splitlines()) == 1, refusal
    run("l2s-teach", "handout", "handout")
    some = sorted((home / "handout").glob("0[19]_*.ipynb"))
    run("l2s-teach", "refresh", "--force", *some)
    for path in some:  # in a handout, an exercise that raises does not stop the run
        assert b'"output_type": "error"' not in path.read_bytes(), path
    print(f"The installed course has its {len(lessons)} notebooks, opens, and runs.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
