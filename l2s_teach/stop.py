"""Make the stop button wait while a large library is imported, or numba compiles or runs.

Stop sends the signal SIGINT, and Python then raises KeyboardInterrupt wherever it happens to be.
In those places, that can break the notebook. So we note the signal, and pass it on afterwards.
"""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import current_thread, local, main_thread
from typing import Any


class State(local):
    listening = False  # whether this thread is inside `listening`
    holding = False  # whether it is inside `stop_held`
    pressed = False  # whether Stop was pressed in there
    memory: dict[Any, Any] = {}  # what compiled functions have found out in this `listening` block


STATE = State()


@contextmanager
def listening() -> Iterator[None]:
    """Put our handler before the usual one. Outside `stop_held`, it changes nothing.

    Changing a handler takes longer than a small compiled call, so a loop can do it once, here.
    """
    if STATE.listening:
        yield
        return
    usual: Any = signal.getsignal(signal.SIGINT)
    can_be_stopped = callable(usual) and current_thread() is main_thread()

    def on_stop(*details: Any) -> None:
        if STATE.holding:
            STATE.pressed = True
        else:
            usual(*details)

    try:
        if can_be_stopped:
            signal.signal(signal.SIGINT, on_stop)
        STATE.listening, STATE.memory = True, {}
        yield
    finally:
        STATE.listening, STATE.memory = False, {}
        # Code inside the block may have set a handler of its own, which must stay.
        if can_be_stopped and (last := signal.signal(signal.SIGINT, usual)) is not on_stop:
            signal.signal(signal.SIGINT, last)


@contextmanager
def stop_held() -> Iterator[None]:
    """If Stop is pressed inside this block, it takes effect at the block's end."""
    with listening():
        before = STATE.holding
        try:
            STATE.holding = True
            yield
        finally:
            STATE.holding = before
            if STATE.pressed:
                pass_on_stop()


def pass_on_stop() -> None:
    """Send again the Stop that has been waiting."""
    STATE.pressed = False
    signal.raise_signal(signal.SIGINT)


def holding_stop(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """function(*arguments) under `stop_held`, but quicker. Call it inside `listening`."""
    before = STATE.holding
    try:
        STATE.holding = True
        return function(*arguments)
    finally:
        STATE.holding = before
        if STATE.pressed:
            pass_on_stop()
