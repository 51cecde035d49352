"""A widget on a page, worked with the mouse and the keyboard, and judged by what can be seen."""

import re

from playwright.sync_api import expect

from tests.browser.driver import centre, live_picture, show_cell

CONTROLS = "button, select, input, [role=slider]"
UNUSED = """(all) => all
    .filter(control => control.checkVisibility() && !control.dataset.used)
    .map(control => control.closest(".jupyter-widgets").innerText || control.outerHTML)"""


class Panel:
    """The widget under the first code cell that holds a text. Use it in a `with` statement.

    At the end, every control that can be seen must have been used, and no message may be left.
    """

    def __init__(self, page, holding):
        self.page, self.output = page, show_cell(page, holding).locator(".jp-Cell-outputArea")
        self.picture, self.message = live_picture(self.output), self.output.locator(".l2s-message")

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        if not error:
            self.shows()
            assert self.output.locator(CONTROLS).evaluate_all(UNUSED) == []

    def shows(self, *texts):
        """The picture can be seen, with these words in it, and there is no message."""
        for text in texts:
            expect(self.picture).to_contain_text(text)
        expect(self.picture).to_be_visible()
        expect(self.message).to_have_count(0)

    def describes(self, pattern):
        """The picture can be seen, and its description for screen readers has this pattern."""
        expect(self.picture).to_have_attribute("aria-label", re.compile(pattern))
        self.shows()

    def says(self, text, picture=True):
        """A message can be seen. The picture stays, or else is hidden."""
        expect(self.message).to_contain_text(text)
        expect(self.message).to_be_visible()
        expect(self.picture).to_be_visible(visible=picture)

    def number(self, pattern):
        """The number in the picture that a pattern's group matches."""
        return float(re.search(pattern, self.picture.text_content())[1].replace("−", "-"))

    def control(self, name):
        """The list, box or field that has this label."""
        return self.output.get_by_label(name, exact=True)

    def offers(self, name, option):
        """A list can be seen, and stands at this option, or is blank if the option is None."""
        expect(self.control(name)).to_be_visible()
        expect(self.control(name)).to_have_value(re.compile(option) if option else "")

    def use(self, control):
        """Note that a control is used, and return it."""
        control.evaluate("control => control.dataset.used = true")
        return control

    def choose(self, name, option):
        """Pick from a list the first option that has these words."""
        found = self.control(name).locator("option", has_text=option).first
        self.use(self.control(name)).select_option(found.get_attribute("value"))

    def press(self, name):
        self.use(self.output.get_by_role("button", name=name, exact=True)).click()

    def press_icon(self, icon):
        """Press the player's button that shows `play`, `pause` or `stop`."""
        self.use(self.output.locator(f".widget-play button:has(.fa-{icon})")).click()

    def tick(self, name, ticked=True):
        self.use(self.control(name)).set_checked(ticked)

    def type(self, name, text):
        self.use(self.control(name)).fill(text)
        self.control(name).press("Enter")
        self.control(name).dispatch_event("change")  # Firefox sends none for text that was filled

    def slider(self, name):
        return self.output.locator(".widget-slider", has=self.page.get_by_text(name, exact=True))

    def slide(self, name, key):
        """Press a key, such as Home or ArrowRight, on a slider."""
        self.use(self.slider(name).get_by_role("slider")).press(key)

    def enter(self, name, number):
        """Type a number in place of the one beside a slider."""
        readout = self.slider(name).locator(".widget-readout")
        readout.fill(str(number))
        readout.press("Enter")

    def click(self, words, nth=0):
        """Click the shape of the picture that has just these words."""
        whole = re.compile(rf"^\W*{re.escape(words)}\W*$")
        live_picture(self.output)
        shape = self.picture.locator("[data-click] text", has_text=whole).nth(nth)
        self.page.mouse.click(*centre(shape))

    def drag(self, start, end):
        """Drag between two points of the screen."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=5)
        self.page.mouse.up()
