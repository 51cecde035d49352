"""The map of the course, and a first widget to check that clicks reach Python."""

from l2s_teach.views.svg import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAPER,
    WIDTH,
    Svg,
    clickable,
    path,
    rect,
    svg,
    text,
)
from l2s_teach.views.widget import Widget

PART_ONE: list[tuple[str, ...]] = [
    ("Lab 1", "01 The lattice", "02 Expert and tutor"),
    ("Lab 2", "03 The avalanche", "04 Wasted resources"),
    ("Lab 3", "05 AggreVaTe", "06 SEARN"),
    ("Lab 4 ↓", "07 Real text"),
    ("Project", "12 Your own task"),
]
PART_TWO: list[tuple[str, ...]] = [
    ("Lab 5", "08 Word order, MCMC", "09 Reordering, ITG"),
    ("Lab 6 ↓", "10 Cross-lingual", "11 Why simple wins"),
]


def course_map() -> Svg:
    """The two parts of the course, lab by lab."""
    parts = []
    rows = [
        ("Part I: learning to search", PART_ONE, BLUE),
        ("Part II: reordering words for cross-lingual parsing", PART_TWO, ORANGE),
    ]
    for row, (title, labs, colour) in enumerate(rows):
        top = 26 + 116 * row
        parts.append(text(2, top - 10, title, font_size=14, font_weight="bold"))
        for k, (name, *lessons) in enumerate(labs):
            left = 2 + 166 * k
            parts.append(
                rect(left, top, 148, 72, rx=6, fill=colour, fill_opacity=0.1, stroke=colour)
            )
            parts.append(text(left + 8, top + 20, name, font_weight="bold"))
            parts += [
                text(left + 8, top + 41 + 19 * n, lesson, font_size=12)
                for n, lesson in enumerate(lessons)
            ]
            if k:
                parts.append(path(f"M{left - 17} {top + 36}h15m-5 -5l5 5l-5 5", INK))
    parts.append(text(340, 183, "↓ downloads treebanks on first use", fill=GREY))
    return svg(
        WIDTH,
        220,
        "A map of the course: four labs and a project in Part I, two labs in Part II",
        parts,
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
        box = rect(
            2, 6, 300, 44, rx=8, fill=PAPER, stroke=GREEN if self.clicks else BLUE, stroke_width=2.5
        )
        return svg(
            306, 56, words, [clickable("box", box, text(152, 33, words, "middle", font_size=15))]
        )
