"""What all widgets share: a canvas for SVG, guarded handlers, a still picture, and controls."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from l2s_teach.corpus import Sentence
from l2s_teach.slips import Slip
from l2s_teach.views.svg import Svg, safe

STILL_CAPTION = "<p><em>A still picture. For the widget, choose Run → Run All Cells.</em></p>"


class Canvas(anywidget.AnyWidget):
    """Shows an SVG string. Reports clicks on `data-click` shapes and drags on `data-drag` ones."""

    _esm = Path(__file__).with_name("canvas.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("canvas.css").read_text(encoding="utf-8")
    svg = traitlets.Unicode().tag(sync=True)
    clicked = traitlets.Dict().tag(sync=True)
    dragged = traitlets.Dict().tag(sync=True)


class InputProblem(Slip, ValueError):
    """The reader asked for something that cannot be drawn. The message says what to change."""


class Widget(ipywidgets.VBox):
    """Controls above a picture.

    A subclass keeps its state in attributes, defines `picture`, connects its controls with
    `watch`, `button`, `on_click` and `on_drag`, and ends its __init__ with `show`. After every
    handler the picture is redrawn. An exception is shown in the widget, and kept in `error` unless
    it is a mere `Slip`.

    The picture is shown only if it matches the controls. So when a watched control's handler
    fails, the picture is hidden, and the handler is tried again after each move until it succeeds.
    """

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.message = ipywidgets.HTML(layout={"display": "none"})
        self.error: Exception | None = None
        self._handling = False
        self._unapplied: dict[Any, Callable[[Any], object]] = {}  # control: its handler

    def picture(self) -> Svg:
        """The picture of the current state."""
        raise NotImplementedError

    def show(self, *rows: list[ipywidgets.Widget]) -> None:
        """Lay out the rows of controls, then the picture."""
        layout = {"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 10px"}
        controls = [ipywidgets.HBox(row, layout=layout) for row in rows]
        self.children = [*controls, self.message, self.canvas]
        self.canvas.svg = self.picture()

    def handle(self, handler: Callable[..., object], *arguments: object) -> None:
        """Run a handler and redraw. Controls that the handler itself sets fire no handler."""
        if self._handling:
            return
        self._handling = True
        try:
            refused, undrawn = raised_by(handler, *arguments), raised_by(self._redraw)
        finally:
            self._handling = False
        problem = undrawn or refused
        self.error = None if isinstance(problem, Slip) else problem
        self.message.value = as_html(problem) if problem else ""
        self.message.layout.display = None if problem else "none"
        self.canvas.layout.visibility = "hidden" if undrawn else None

    def _redraw(self) -> None:
        """Bring the state up to date with the controls, latest change first, and draw it."""
        while self._unapplied:
            control, handler = list(self._unapplied.items())[-1]
            handler(control.value)
            self._unapplied.pop(control, None)
        self.canvas.svg = self.picture()

    def watch(self, control: Any, handler: Callable[[Any], object] = lambda value: None) -> Any:
        """Call handler(value) and redraw when the control changes. Returns the control."""

        def changed(_: object) -> None:
            self._unapplied.pop(control, None)
            self.handle(self._unapplied.update, {control: handler})

        control.observe(changed, "value")
        if "description_width" in control.style.keys:
            control.style.description_width = "initial"
        return control

    def button(self, label: str, handler: Callable[[], object]) -> ipywidgets.Button:
        """A button that calls handler() and redraws."""
        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _: self.handle(handler))
        return button

    def on_click(self, handler: Callable[[str], object]) -> None:
        """Call handler(key) and redraw when a `clickable` shape is clicked."""
        self.canvas.observe(lambda change: self.handle(handler, change.new["key"]), "clicked")

    def on_drag(self, handler: Callable[[str, float, float], object]) -> None:
        """Call handler(key, x, y), in the coordinates of the `draggable` shape, and redraw."""
        fields = itemgetter("key", "x", "y")
        self.canvas.observe(lambda change: self.handle(handler, *fields(change.new)), "dragged")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and its current picture for readers who have no kernel."""
        still = Svg(self.canvas.svg)._repr_mimebundle_()
        still["text/html"] += STILL_CAPTION
        return super()._repr_mimebundle_(**options) | still


class Steps(ipywidgets.IntSlider):
    """A slider over the steps of a process. It stops at its ends."""

    def move(self, steps: int = 1) -> None:
        """Go forward or back."""
        self.value += steps

    def rewind(self) -> None:
        """Go back to the start."""
        self.value = 0

    def end_at(self, last: int) -> None:
        """Set the last step, and go there."""
        self.max = last
        self.value = last

    def player(self, interval: int) -> ipywidgets.Play:
        """Buttons that play the steps, one every `interval` milliseconds."""
        play = ipywidgets.Play(self.value, max=self.max, interval=interval, show_repeat=False)
        ipywidgets.link((play, "value"), (self, "value"))
        return play


def dropdown(name: str, options: Any = (), width: str | None = None, **chosen: Any) -> Any:
    """A list to choose from. It opens on its first option, or on the given value= or label=."""
    return ipywidgets.Dropdown(options=options, description=name, layout={"width": width}, **chosen)


def sentence_list(sentences: Sequence[Sentence], **options: Any) -> Any:
    """A dropdown whose value is the index of a sentence."""
    texts = [(" ".join(sentence.words), k) for k, sentence in enumerate(sentences)]
    return dropdown("Sentence", texts, **options)


def checkbox(name: str, ticked: bool = False) -> ipywidgets.Checkbox:
    """A box to tick, as wide as its name."""
    return ipywidgets.Checkbox(ticked, description=name, indent=False, layout={"width": "auto"})


def raised_by(function: Callable[..., object], *arguments: object) -> Exception | None:
    """Call a function, and return the exception that it raises, if any."""
    try:
        function(*arguments)
    except Exception as error:
        return error
    return None


def as_html(problem: Exception) -> str:
    """A slip as a note, and any other exception as an error in red."""
    if isinstance(problem, Slip):
        return f'<div class="l2s-message" role="status">{safe(problem)}</div>'
    words = safe(f"{type(problem).__name__}: {problem}")
    return f'<div class="l2s-message l2s-error" role="alert">{words}</div>'
