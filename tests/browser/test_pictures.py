"""Pictures as Chromium draws them: no label is covered, cut off or faint, in either theme."""

import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread

from l2s_teach.corpus import load_sample
from l2s_teach.ordering import english_table
from l2s_teach.search import Lattice, random_lattice, random_policy, survey_lattice
from l2s_teach.views import plots, svg
from l2s_teach.views.chain import ChainWidget
from l2s_teach.views.lattice import lattice_picture
from l2s_teach.views.path_explorer import PathExplorer
from l2s_teach.views.policy_editor import policy_picture
from l2s_teach.views.separator_lab import SeparatorLab, SeparatorScene
from tests.browser.driver import Lab, centre, live_picture, run_up_to
from tests.work_widgets import MOST_HEIGHT, MOST_WIDTH, size

FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")
LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
THEMES = {  # as JupyterLab sets them
    "light": "color-scheme:light;--jp-layout-color0:#fff;background:#fff;color:#000000de",
    "dark": "color-scheme:dark;--jp-layout-color0:#111;background:#111;color:#ffffffde",
}
SEPARATOR = "[data-drag=line] > *, [data-drag=arrow] > :not(circle)"
EDGES_AND_STATES = "path, rect[rx]"
NAMES = [
    "subject",
    "verb_good",
    "WWWWWW",
    "終わりの状態",
    "النهاية",
    "a b",
    "x" * 40,
    "шимпанзе",
    "வணக்கம்",
    "🙂",
    10**9,
]


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


def faults(page, picture, solid=None, theme="light"):
    page.evaluate("style => { document.body.style = style }", THEMES[theme])
    return page.evaluate(FAULTS, [picture, solid])


def renamed(lattice, seed):
    """The same lattice, with awkward names for its states."""
    names = np.random.default_rng(seed).choice(len(NAMES), len(lattice.states))
    new = {state: f"{NAMES[k]}{state}" for state, k in zip(lattice.states, names)}
    edges = [(new[origin], new[to], words) for origin, to, words in lattice.edges]
    return Lattice(edges, " ".join(lattice.reference))


@pytest.mark.parametrize(
    ("shapes", "complaint"),
    [
        (svg.text(90, 20, "word"), "is cut off"),
        (svg.text(5, 20, "word") + svg.text(20, 24, "more"), "meets"),
        (svg.text(5, 20, "word") + svg.circle(20, 15, 6), "is under a circle"),
        (svg.text(5, 20, "word") + svg.line((20, 0), (22, 40)), "is crossed"),
        (svg.text(5, 20, "word", opacity=0.4), "has a contrast of 2."),
    ],
)
def test_each_kind_of_fault_is_noticed(page, shapes, complaint):
    [found] = faults(page, svg.svg(100, 40, "", [shapes]), solid="line")
    assert complaint in found


def test_at_every_angle_every_action_is_named_clear_of_the_separator(page):
    scene = SeparatorScene(survey_lattice(), [1, 20])
    for angle in [*range(0, 360, 2), 59.9]:
        picture = scene.picture(angle)
        assert picture.count("→") == 20 and ">w<" in picture, angle
        assert faults(page, picture, SEPARATOR, "dark" if angle % 4 else "light") == [], angle


@pytest.mark.parametrize("seed", range(12))
def test_no_label_of_a_random_lattice_is_covered(page, seed):
    lattice = random_lattice(seed)
    picture = SeparatorScene(lattice, lattice.branching[::2]).picture(31 * seed)
    assert picture.count("→") == len(lattice.edges) - 1
    assert faults(page, picture, SEPARATOR) == []
    for named in (lattice, renamed(lattice, seed)):
        explorer = PathExplorer(named, named.finals[0], rewards=True)
        edited = policy_picture(named, random_policy(named, seed), named.branching[0])
        for picture in (explorer.picture(), edited):
            assert faults(page, picture, EDGES_AND_STATES) == []


def test_a_click_on_a_long_name_reaches_that_state(page):
    lattice = renamed(random_lattice(0), 0)
    page.set_content(f"<div style='zoom:0.4'>{PathExplorer(lattice).picture()}</div>")
    for k, state in enumerate(lattice.states):
        point = centre(page.get_by_text(state, exact=True))
        key = "([x, y]) => document.elementFromPoint(x, y).closest('[data-click]').dataset.click"
        assert page.evaluate(key, point) == f"state {k}"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.name[:2])
def test_every_picture_of_a_lesson_reads_in_both_themes(page, lesson):
    outputs = [o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    for data in re.findall(r'class="l2s-picture"[^>]*base64,([^"]*)', html):
        picture = b64decode(data).decode().replace(svg.THEMES, "")
        assert [found for theme in THEMES for found in faults(page, picture, None, theme)] == []


def plot():
    plots.axes(xlabel="steps").plot([0, 1], label="a curve")
    with patch.object(plots, "display") as display:
        plots.show_plot('It <rises> "steadily"')
    return display.call_args.args[0]


@pytest.mark.parametrize("theme", THEMES)
def test_stills_and_plots_follow_the_theme_and_keep_their_alt_text(page, theme):
    for picture, alt in (
        (plot(), 'It <rises> "steadily"'),
        (lattice_picture(survey_lattice()), "12"),
    ):
        html = picture._repr_mimebundle_()["text/html"]
        page.set_content(f"<body style='{THEMES[theme]}'>{html}</body>")
        grey = imread(BytesIO(page.get_by_alt_text(alt).screenshot()))[..., :3].mean(axis=2)
        assert np.median(grey) == pytest.approx(1 if theme == "light" else 17 / 255, abs=0.01)
        assert np.ptp(grey) > 0.7  # the ink stands out


def test_a_colour_bar_has_no_stripes_in_the_dark_theme(page):
    figure = plots.axes().figure
    bar = figure.colorbar(figure.axes[0].imshow([[0, 1]], cmap="Blues"), ticks=[])
    bar.ax.set_gid("bar")
    with patch.object(plots, "display") as display:
        plots.show_plot("A colour bar")
    page.set_content(f"<body style='{THEMES['dark']}'>{display.call_args.args[0]}</body>")
    red = imread(BytesIO(page.locator("#bar").screenshot()))[..., 0]
    assert np.diff(red[5:-5, red.shape[1] // 2]).min() > -0.01  # it only gets paler downwards


def test_the_size_that_every_widget_must_keep_to_fits_a_laptop(browser, tmp_path):
    with Lab(tmp_path) as lab, lab.open(browser, "03_avalanche.ipynb") as page:
        page.set_viewport_size({"width": 1280, "height": 720})
        output = run_up_to(page, "SeparatorLab(")
        assert live_picture(output).bounding_box()["width"] > 0.95 * MOST_WIDTH
        height = output.locator(".widget-vbox").bounding_box()["height"]
        assert height <= size(SeparatorLab(survey_lattice(), [1, 20]))[1] + 8
        assert page.locator(".jp-WindowedPanel-outer").bounding_box()["height"] >= MOST_HEIGHT + 8


def test_the_chain_gives_its_verdict_where_a_narrow_window_shows_it(page):
    page.set_content(ChainWidget(load_sample("fr"), english_table()).picture())
    verdict = page.get_by_text(re.compile("✓ accepted|✗ rejected")).bounding_box()
    assert verdict["x"] + verdict["width"] < 400
