"""The widgets of the nine lessons that run in a browser, worked as their lessons ask.

Each function takes a page on which its lesson has been run. test_lab.py calls them in JupyterLab,
and .ci/browser/test_live.py in the browser edition. The figures are those that the reader sees.
"""

import re

from playwright.sync_api import expect

from tests.browser.driver import centre, live_picture, show_cell, type_in_cell
from tests.browser.panel import Panel


def start_here(page):
    with Panel(page, "ClickTest(") as test:
        test.click("Click here")
        test.shows("Widgets work. Clicks so far: 1")
        test.press("A button for the keyboard")
        test.shows("Clicks so far: 2")
    for answer, verdict in (("[]", "not right yet"), ("list(zip(words, words[1:]))", "passed")):
        code = f'def bigrams(words): return {answer}\ncheck("0.1", bigrams)'
        expect(type_in_cell(page, "def bigrams", code).get_by_text(verdict)).to_be_visible()


def translation_lattice(page):
    with Panel(page, "PathExplorer(lattice") as explorer:
        explorer.describes("Translation: I am making$")
        explorer.click("the")
        explorer.describes("Translation: I am making the$")
        explorer.press("Restart")
        explorer.describes("Translation: empty")
        explorer.press("Back")  # there is nowhere to go back to
        for action in ("0→1", "1→20", "20→21"):
            explorer.choose("Next words", action)
        explorer.shows("= 1.00")
        explorer.offers("Next words", "a final state")
        expect(explorer.control("Next words")).to_be_disabled()
        explorer.press("Back")
        explorer.offers("Next words", "choose")
        explorer.tick("Show rewards")
        explorer.shows("Rewards")

    scores = []
    trap = Panel(page, "rewards=True)")
    for first, second in (("1→2", "2→4"), ("1→3", "3→5")):
        trap.choose("Next words", first)
        trap.choose("Next words", second)
        trap.shows("2-BLEU = brevity")
        scores.append(trap.number(r"\) = (\d\.\d\d)"))
        trap.press("Restart")
        trap.choose("Next words", "0→1")
    assert scores[0] < scores[1]

    Panel(page, "my_edges = ").shows("1.2")
    code = show_cell(page, "my_edges = ").locator(".cm-content").inner_text()
    output = type_in_cell(page, "my_edges = ", code.replace("\n]", '\n(2, 0, "again")]'))
    expect(output.get_by_text(re.compile("cycle|loop")).last).to_be_visible()
    output = type_in_cell(page, "my_edges = ", code.replace('"ropes")', '"綱 <b>")'))
    expect(live_picture(output)).to_contain_text("綱 <b>")


def expert_and_tutor(page):
    with Panel(page, "PolicyEditor(") as editor:
        editor.shows("disagree in state 1.")
        editor.click("a queue", nth=-1)
        editor.shows("agree everywhere", "State 20")
        editor.offers("τ takes", "20→21")
        editor.press("Reset")
        editor.shows("disagree in state 1.")
        editor.choose("In state", re.compile("^7$"))
        editor.shows("State 7")
        editor.choose("τ takes", "tail")
        editor.shows("agree everywhere")
        editor.press("Reset")
        editor.click("1")
        editor.shows("State 1r", "disagree in state 1.")
        editor.press("Follow the tutor")
        editor.shows("2-BLEU 0.63")
        editor.press("Follow the tutor")
        editor.shows("“I am in a queue”: 2-BLEU 1.00", "agree everywhere")


def avalanche(page):
    lab = Panel(page, "SeparatorLab(")
    lab.shows("writes “I am queue”")
    x, y = centre(lab.picture.locator("[data-drag=line] line").first)
    lab.drag(centre(lab.picture.locator("[data-drag=arrow] circle")), (x + 60, y - 104))
    lab.shows(re.compile(r"θ = (59|60)\.\d° writes “I am making a tail”"))
    lab.drag(centre(lab.picture.locator("[data-drag=line] circle").first), (x + 90, y))
    lab.shows(re.compile(r"θ = (89|90|269|270)\.\d°"))  # the line is now level
    curve = lab.picture.locator("[data-drag=curve] rect").first.bounding_box()
    at = [(curve["x"] + curve["width"] * angle / 360, curve["y"] + 20) for angle in (10, 85)]
    lab.drag(*at)
    lab.shows(re.compile(r"θ = 8[45]\.\d°"), "2-BLEU 0.63", "training cost 0.37")
    lab.enter("θ", 300)
    lab.shows("θ = 300.0°", "training cost 0.48")
    lab.press("Fit")
    lab.shows("θ = 59.9°", "2-BLEU 0.39", "training cost 0.37")


def wasted_resources(page):
    with Panel(page, "SeparatorLab(") as lab:
        lab.shows("2-BLEU 0.39")
        lab.press("All states")
        lab.press("Fit")
        lab.shows("2-BLEU 0.36")
        for box in lab.output.get_by_role("checkbox").all():
            lab.use(box).uncheck()
        lab.press("Fit")
        lab.says("Tick at least one state")
        lab.press("Expert's path")
        lab.press("Fit")
        lab.shows("2-BLEU 0.39")
        lab.click("7")
        expect(lab.control("7")).to_be_checked()
        lab.press("Fit")
        lab.shows("2-BLEU 0.63")
        lab.slide("θ", "Home")
        lab.shows("θ = 0.0°")


def aggrevate(page):
    player = Panel(page, "IterationPlayer(")
    player.shows("Iteration 1: fit", "I am making a tail")
    player.press("Next")
    player.shows("Iteration 2: roll in", "states 1, 3, 7.")
    player.press("Next")
    player.press("Next")
    player.shows("Iteration 2: fit", "2-BLEU 0.63")
    player.slide("Step", "End")
    player.shows("0.39 → 0.63 → 0.63 → 0.63")
    player.press("Next")  # there is no further step
    player.choose("Algorithm", "DAgger")
    player.shows(re.compile(r"so far: (0\.(36|52)( → )?){4}"))
    player.offers("Roll-out", "none")


def searn(page):
    with Panel(page, "IterationPlayer(") as player:
        player.shows("Iteration 2: roll in", "weight 0.17")
        expect(player.control("Roll-in")).to_be_hidden()
        player.press("Next")
        player.shows("20→4: 0.54")
        player.press("Next")
        player.shows("Iteration 2: fit", "2-BLEU 0.63")
        player.press("Back")
        player.shows("Iteration 2: price the actions")
        player.press_icon("play")
        player.shows(re.compile("Iteration [34]"))
        player.press_icon("stop")
        player.shows("Iteration 1: roll in")
        player.choose("Algorithm", "LOLS")
        player.offers("Roll-in", "learned")
        player.offers("Roll-out", "coin")
        player.choose("Roll-in", "expert")
        player.offers("Algorithm", "Another")
        for roll_out in ("expert", "learned", "coin toss", "none"):
            player.slide("Step", "Home")
            player.shows("none yet")
            player.choose("Roll-out", roll_out)
            player.slide("Step", "End")
            player.shows(re.compile(r"so far: (0\.[0-5]\d( → )?){4}"))  # none reaches 0.63
        player.choose("Roll-in", "learned")
        player.offers("Algorithm", "DAgger")


def mcmc_ordering(page):
    with Panel(page, "ChainWidget(") as chain:
        verdicts, step = set(), 1
        while len(verdicts) < 2:  # until one downhill move is accepted and another rejected
            chain.press("Step")
            chain.describes(rf"Step {(step := step + 1)}\b")
            if chain.number(r"exp Δ\) = (\d\.\d+)") < 1:
                verdicts.add("✓ accepted" in chain.picture.text_content())
        chain.choose("Steps a frame", "100")
        chain.press_icon("play")
        chain.describes(r"Step ([3-9]\d\d|\d+,\d+)\b")
        chain.press_icon("stop")
        chain.press("Reset")
        chain.shows("Press Step to propose a move.")

        def distance_after_3000_steps():
            for thousands in (1, 2, 3):
                chain.press("1,000 steps")
                chain.shows(f"Step {thousands},000")
            return chain.number(r"distance to exact: (\d\.\d{3})")

        chain.choose("Sentence", "The black cat has already eaten")
        chain.slide("Temperature", "Home")
        cold = distance_after_3000_steps()
        for _ in range(3):
            chain.slide("Temperature", "ArrowRight")
        expect(chain.slider("Temperature").locator(".widget-readout")).to_have_text("1")
        assert distance_after_3000_steps() < 0.5 < 0.9 < cold


def itg_reordering(page):
    with Panel(page, "Playground(") as ground:
        ground.shows("The segments decoder")
        ground.offers("Word to move", None)
        ground.press("Move left")
        ground.says("First choose a word")
        ground.slide("Derivation step", "Home")
        ground.shows("Step 0 of")
        ground.slide("Derivation step", "ArrowRight")
        ground.shows("Step 1 of")

        ground.click("l'")
        ground.offers("Word to move", "l'")
        ground.click("mangé")
        ground.shows("✗ not in swaps · ✓ in segments · ✓ in itg", "The decoder is ahead")
        ground.choose("Space", "swaps")
        ground.shows("You beat the decoder")
        ground.press("Copy the decoder")
        ground.shows("You match the decoder.")
        ground.press("Original order")
        ground.choose("Word to move", "Je")
        ground.press("Move right")
        ground.press("Move right")
        ground.shows("✗ not in swaps")

        ground.use(ground.control("Sentence")).select_option(index=2)
        ground.offers("Word to move", None)
        scores = []
        for space in ("itg", "segments", "swaps"):
            ground.choose("Space", space)
            ground.shows(f"The {space} decoder")
            scores.append(ground.number(r"decoder scores \+?(−?[\d.]+),"))
        assert scores == sorted(scores, reverse=True)
        ground.choose("Sentence", "dégoût")
        ground.choose("Space", "segments")
        ground.choose("Show", "chart")
        ground.shows("5.73", "5.82")

        ground.type("or type word/TAG", "gato/NN negro/ADJ")
        ground.says("“gato/NN” should be a word, a slash and a tag", picture=False)
        ground.type("or type word/TAG", "un/DET gato/NOUN negro/ADJ")
        ground.describes("Its order is: un negro gato")
        ground.offers("Sentence", None)
        ground.choose("Sentence", "dégoût")
        ground.shows("5.73")


WORK = {
    "00_start_here.ipynb": start_here,
    "01_translation_lattice.ipynb": translation_lattice,
    "02_expert_and_tutor.ipynb": expert_and_tutor,
    "03_avalanche.ipynb": avalanche,
    "04_wasted_resources.ipynb": wasted_resources,
    "05_aggrevate.ipynb": aggrevate,
    "06_searn.ipynb": searn,
    "08_mcmc_ordering.ipynb": mcmc_ordering,
    "09_itg_reordering.ipynb": itg_reordering,
}
