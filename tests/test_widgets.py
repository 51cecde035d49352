"""The test that follows each notebook finds the faults that it is meant to find."""

import ipywidgets
import pytest
from jupyter_client.manager import run_kernel

from l2s_teach.views.svg import circle, clickable, draggable, svg, text
from l2s_teach.views.widget import InputProblem, Widget
from tests.work_widgets import work


class Sample(Widget):
    """One control of each kind. The handler named by `fault` fails on one value."""

    def __init__(self, fault=None):
        super().__init__()
        self.fault = fault
        self.typed = self.watch(ipywidgets.Text("a b"), self.handler("text", ""))
        controls = [
            self.watch(ipywidgets.IntSlider(max=1000), self.handler("slider", 1000)),
            self.watch(ipywidgets.Play(max=5), self.handler("play", 3)),
            self.watch(ipywidgets.Dropdown(options=list("abc")), self.handler("list", "b")),
            self.watch(ipywidgets.Checkbox(), self.handler("tick", True)),
            self.button("Go", lambda: self.handler("button", None)(None)),
        ]
        self.on_click(self.handler("click", "second"))
        self.on_drag(lambda key, x, y: self.handler("drag", (0, 0))((x, y)))
        self.show([self.typed, *controls])

    def handler(self, name, fatal):
        return lambda value: 1 / (self.fault != name or value != fatal)

    def picture(self):
        if len(self.typed.value) > 100:
            raise InputProblem("Too long.")
        words = text(0, 0, self.typed.value)
        if self.fault == "markup" and self.typed.value.startswith("<"):
            words = self.typed.value.split(" ")[0]
        if self.fault == "xml" and "&" in self.typed.value:
            words = "&"
        dot = circle(0, 0, 1)
        shapes = [clickable("first", dot), clickable("second", dot), draggable("dot", dot)]
        return svg(10, 10, "A sample", [words, *shapes])


def test_a_sound_widget_passes_even_if_it_refuses_some_input():
    assert {move.split()[0] for move in work(Sample())} == {"open", "set", "press", "click", "drag"}


@pytest.mark.parametrize(
    "fault", ["text", "slider", "play", "list", "tick", "button", "click", "drag"]
)
def test_an_error_in_any_handler_is_found(fault):
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        work(Sample(fault))


@pytest.mark.parametrize(("fault", "message"), [("markup", "became markup"), ("xml", "ParseError")])
def test_text_that_breaks_the_picture_is_found(fault, message):
    with pytest.raises(AssertionError, match=message):
        work(Sample(fault))


def test_an_error_is_shown_as_text_and_cleared_by_the_next_move():
    widget = Sample()
    widget.handle(int, "<b>")
    assert "ValueError" in widget.message.value and "&lt;b&gt;" in widget.message.value
    widget.typed.value = "c"
    assert widget.error is None and widget.message.value == ""


@pytest.mark.slow
def test_a_handler_runs_on_the_main_thread_even_if_the_page_asks_for_another():
    """JupyterLab 4.4 to 4.6, as on Binder, sends a widget's messages to a subshell."""
    code = """
import ipywidgets, threading
button = ipywidgets.Button()
button.on_click(lambda _: print(threading.current_thread() is threading.main_thread()))
"""
    with run_kernel() as kernel:
        reply = kernel.execute(code, user_expressions={"id": "button.model_id"}, reply=True)
        button = reply["content"]["user_expressions"]["id"]["data"]["text/plain"].strip("'")
        kernel.control_channel.send(kernel.session.msg("create_subshell_request"))
        data = {"method": "custom", "content": {"event": "click"}}
        click = kernel.session.msg("comm_msg", {"comm_id": button, "data": data})
        click["header"]["subshell_id"] = kernel.get_control_msg(timeout=60)["content"][
            "subshell_id"
        ]
        kernel.shell_channel.send(click)
        while (message := kernel.get_iopub_msg(timeout=60))["msg_type"] != "stream":
            pass
    assert message["content"]["text"].strip() == "True"
