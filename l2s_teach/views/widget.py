"""What all widgets share: a canvas for SVG, guarded handlers, and a still picture."""

from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from l2s_teach.views.svg import Svg, safe


class Canvas(anywidget.AnyWidget):
    """Shows an SVG string. Reports clicks on `data-click` shapes and drags on `data-drag` ones."""

    _esm = Path(__file__).with_name("canvas.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("canvas.css").read_text(encoding="utf-8")
    svg = traitlets.Unicode().tag(sync=True)
    clicked = traitlets.Dict().tag(sync=True)
    dragged = traitlets.Dict().tag(sync=True)


class InputProblem(ValueError):
    """The reader asked for something that cannot be drawn. The message says what to change."""


class Widget(ipywidgets.VBox):
    """Controls above a picture.

    A subclass keeps its state in attributes, defines `picture`, connects its controls with
    `watch`, `button`, `on_click` and `on_drag`, and ends its __init__ with `show`. After every
    handler the picture is redrawn. An exception is shown in the widget, and kept in `error`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.message = ipywidgets.HTML(layout={"display": "none"})
        self.error: Exception | None = None
        self._handling = False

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
        self._handling, self.error, note = True, None, ""
        try:
            handler(*arguments)
            self.canvas.svg = self.picture()
        except InputProblem as problem:
            note = f'<div class="l2s-message" role="status">{safe(problem)}</div>'
        except Exception as error:
            self.error = error
            words = safe(f"{type(error).__name__}: {error}")
            note = f'<div class="l2s-message l2s-error" role="alert">{words}</div>'
        finally:
            self._handling = False
        self.message.value, self.message.layout.display = note, None if note else "none"

    def watch(self, control: Any, handler: Callable[[Any], object] = lambda value: None) -> Any:
        """Call handler(value) and redraw when the control changes. Returns the control."""
        control.observe(lambda change: self.handle(handler, change.new), "value")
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
        still["text/html"] += "<p><em>A still picture. Run this cell to get the widget.</em></p>"
        return super()._repr_mimebundle_(**options) | still
