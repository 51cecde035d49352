"""Dependency arcs, without a browser."""

from l2s_teach.corpus import Sentence, load_sample
from l2s_teach.views.arcs import Arc, arc_diagram, arc_levels, arcs_of, tree_picture
from tests.views.pictures import texts


def test_every_word_tag_and_label_is_drawn_as_text():
    sentence = Sentence(["<script>", "a&b"], ["X", "SYM"], [0, 1], ["root", "<dep>"])
    assert sorted(texts(tree_picture(sentence))) == ["<dep>", "<script>", "SYM", "X", "a&b", "root"]


def test_arcs_that_overlap_never_share_a_level():
    crossing = [Arc(1, 3), Arc(2, 4), Arc(4, 5), Arc(5, 1)]
    for arcs in (crossing, *map(arcs_of, load_sample("ja"))):
        taken = [
            (gap, level)
            for arc, level in arc_levels(arcs).items()
            for gap in range(*sorted((arc.head, arc.dependent)))
        ]
        assert len(taken) == len(set(taken)) > 0


def test_the_root_is_named_whatever_else_its_arc_says():
    arcs = [Arc(0, 1, label) for label in ("", "✗", "✗ root")]
    assert [arc.caption for arc in arcs] == ["root", "✗ root", "✗ root"]


def test_arabic_starts_on_the_right():
    first, second = arc_diagram(["قط", "أسود"], []).centres
    assert first > second


def test_reserved_room_keeps_the_words_still():
    words = ["a", "b", "c"]
    before = arc_diagram(words, [], levels=2, column=60)
    after = arc_diagram(words, [Arc(2, 1, "det"), Arc(3, 1, "obj")], levels=2, column=60)
    assert (before.centres, before.height) == (after.centres, after.height)
