"""The map of the course, and a first widget to check that clicks reach Python."""

from l2s_teach.views.boxes import START, Box, beside, figure, framed, label, padded, stack
from l2s_teach.views.svg import BLUE, GREEN, GREY, ORANGE, PURPLE, Svg
from l2s_teach.views.widget import Widget

PART_ONE = [
    ("The setting", "01 The lattice", "02 Expert and tutor"),
    ("Two failures", "03 The avalanche", "04 Wasted resources"),
    ("Two algorithms", "05 AggreVaTe", "06 SEARN"),
    ("In practice", "07 Real text ↓", "19 Costs, roll-outs ↓", "12 Your own task ↓"),
]
PART_TWO = [
    ("Finding an order", "08 Word order, MCMC", "09 Reordering, ITG"),
    ("Using it", "10 Cross-lingual ↓", "11 Why simple wins ↓"),
]
PART_THREE = [
    ("After Part I", "13 Beam search ↓", "18 Writing text ↓"),
    ("After Part I", "14 Neural policies ↓ ★", "15 Language models ↓ ★"),
    ("After Part II", "16 Invent a language ↓", "17 A neural parser ↓ ★"),
]


def course_map() -> Svg:
    """The three parts of the course, lesson by lesson."""

    def card(colour: str, title: str, *lessons: str) -> Box:
        lines = stack(label(title, bold=True), *(label(lesson, 12) for lesson in lessons), gap=2)
        return framed(padded(lines, 160, align=START), colour, padding=8)

    def part(title: str, colour: str, groups: list, link: str = "→") -> Box:
        cards = [item for group in groups for item in (padded(link, 14, 72), card(colour, *group))]
        return stack(label(title, 14, bold=True), beside(*cards[1:], gap=5, align=START))

    return figure(
        "A map of the course: lessons 01 to 07, 19 and 12 in Part I, 08 to 11 in Part II,"
        " and 13 to 18 in Part III",
        framed(label("00 Start here", bold=True), padding=6),
        part("Part I: learning to search", BLUE, PART_ONE),
        part("Part II: reordering words for cross-lingual parsing", ORANGE, PART_TWO),
        part("Part III: going further", PURPLE, PART_THREE, link=""),
        label("↓ downloads treebanks on first use  ·  ★ needs the extra “neural”", colour=GREY),
        gap=14,
    )


class ClickTest(Widget):
    """Counts clicks on a picture and on a button."""

    def __init__(self) -> None:
        super().__init__()
        self.clicks = 0
        self.on_click(lambda _: self.count())
        self.show([self.button("A button for the keyboard", self.count)])

    def count(self) -> None:
        """One more click."""
        self.clicks += 1

    def picture(self) -> Svg:
        words = f"✓ Widgets work. Clicks so far: {self.clicks}" if self.clicks else "Click here"
        box = framed(padded(label(words, 15), 300, 36), GREEN if self.clicks else BLUE)
        return figure(words, box.clickable("box"))
