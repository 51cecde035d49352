"""A picture that is saved for other programs."""

from xml.etree import ElementTree

from l2s_teach.views import svg
from l2s_teach.views.placement import HALO


def saved(tmp_path, *shapes):
    svg.svg(40, 20, "A test", shapes).save(tmp_path / "picture.svg")
    return list(ElementTree.parse(tmp_path / "picture.svg").getroot())


def test_colours_are_fixed_and_words_are_left_alone(tmp_path):
    paper, disc, target, text = saved(
        tmp_path,
        svg.circle(5, 5, 4, fill=svg.PAPER, stroke=svg.INK),
        svg.rect(0, 0, 9, 9, fill="transparent"),
        svg.text(0, 9, "τ < currentColor", fill="#ff0000"),
    )
    assert (paper.get("fill"), paper.get("width")) == ("#fff", "100%")
    assert (disc.get("fill"), disc.get("stroke"), target.get("fill")) == ("#fff", "#212121", "none")
    assert text.get("fill") == "#a60d0d"  # 0.6 × (255, 0, 0) + 0.4 × (33, 33, 33)
    assert text.text == "τ < currentColor"


def test_a_halo_cannot_cover_its_text(tmp_path):
    _, halo, text = saved(tmp_path, svg.text(0, 9, "1→3", **HALO))
    assert (halo.get("stroke"), text.get("stroke")) == ("#fff", None)
    assert (text.text, text.get("fill")) == ("1→3", "#212121")
