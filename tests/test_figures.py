"""A benchmark's figure stands in docs/results.md. Whatever quotes it must agree with that page."""

import json
import re
from pathlib import Path

from l2s_teach.stats import Scores

ROOT = Path(__file__).parents[1]
RESULTS = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


def row(section, name):
    """The first number of each cell, in the first row after a heading that starts with `name`."""
    line = RESULTS.partition(f"# {section}")[2].partition(f"\n| {name}")[2].partition("\n")[0]
    return [float(number) for number in re.findall(r"\| \+?(-?\d+\.?\d*)", line)]


def readme():
    own, expert = row("Training methods", "AggreVaTe, online"), row("Training methods", "Expert's")
    gains = (a - b for a, b in zip(own, expert))
    yield "+{0:.1f} on tagging, +{2:.1f} on parsing".format(*gains)
    methods = ["Imitation", "DAgger", "AggreVaTe", "LOLS"]
    languages, reading, lemmas = zip(*(row("Three tasks", name)[:3] for name in methods))
    yield "identification from {}% to {}% ".format(*languages)
    yield "reading from {1} to {2};".format(*reading)
    yield "lemmatiser from {2}% to {3}% ".format(*lemmas)
    yield "| {}% |".format(*row("The library's tagger", "Tagger"))
    yield "| UAS {} |".format(*row("The library's tagger", "Lexicalised parser, UAS"))
    yield "UAS from {0} to {6};".format(*row("Reordering the source", "**PUD20"))
    yield "Japanese from {0} to {6} ".format(*row("Reordering the source", "Japanese"))
    yield "UAS {2}, where the trees alone give {1} ".format(*row("A few trees", "20 "))
    yield "{}× faster".format(row("Against other tools", "Train the tagger")[-1])


def test_the_readme_quotes_the_measured_figures():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [quote for quote in readme() if quote not in text] == []


def test_the_page_gives_what_the_beam_benchmark_wrote():
    found = json.loads((ROOT / "benchmarks" / "beam.json").read_text(encoding="utf-8"))
    assert all(f"| {name} | {Scores(tuple(own))} |" in RESULTS for name, own in found.items())
