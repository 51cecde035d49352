"""One kernel for a student's code, which may print without end, ignore Stop, or die."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from jupyter_client.manager import KernelManager
from nbformat import NotebookNode, ValidationError
from nbformat.v4 import output_from_msg

from marking.confinement import Confinement
from marking.submissions import write_all

SECONDS_TO_START, SECONDS_TO_STOP = 120, 5
MOST_OUTPUT = 3_000_000  # characters, for one cell
ARGUMENTS = [
    "--HistoryManager.enabled=False",
    "--InteractiveShell.xmode=Plain",
    "--IPKernelApp.exec_lines=from sys import exit, exit as quit",  # these end only their cell
]


class Ending(Enum):
    """How a cell ended. After the last three, the kernel is of no more use."""

    FINISHED = "ran to its end"
    FAILED = "raised an error"
    STOPPED = "ran out of time"
    STUCK = "ran out of time, and could not be stopped"
    FULL = "ran out of memory"
    DIED = "crashed the kernel"

    @property
    def is_forced(self) -> bool:
        return self not in (Ending.FINISHED, Ending.FAILED)

    @property
    def is_fatal(self) -> bool:
        return self in (Ending.STUCK, Ending.FULL, Ending.DIED)


class Kernel:
    """Runs cells, each for `seconds` at most. `outputs` holds what the last one showed."""

    def __init__(self, manager: KernelManager, seconds: float) -> None:
        self.manager, self.client, self.seconds = manager, manager.client(), seconds
        self.outputs: list[NotebookNode] = []
        self.room = MOST_OUTPUT

    def run(self, code: str) -> Ending:
        """The kernel's own reply says how the code ended. Its outputs have no say."""
        self.outputs, self.room = [], MOST_OUTPUT
        request = self.client.execute(code, allow_stdin=False, stop_on_error=False)
        if reply := self.wait_for(request, self.seconds):
            if reply["status"] == "ok":
                return Ending.FINISHED
            return Ending.FULL if reply.get("ename") == "MemoryError" else Ending.FAILED
        if not self.manager.is_alive():
            return Ending.DIED
        self.manager.interrupt_kernel()
        return Ending.STOPPED if self.wait_for(request, SECONDS_TO_STOP) else Ending.STUCK

    def wait_for(self, request: str, seconds: float) -> dict[str, Any] | None:
        """The reply to a request, or None if the kernel dies or the time runs out.

        The reply can overtake the last outputs. So we also wait until the kernel says that it is
        idle or, in case that message is lost, until it has been silent for a second.
        """
        deadline, reply, is_idle = monotonic() + seconds, None, False
        while not (reply and is_idle) and monotonic() < deadline:
            try:
                message = self.client.get_iopub_msg(timeout=1)
            except Empty:
                if reply or not self.manager.is_alive():
                    break
            else:
                if message["parent_header"].get("msg_id") != request:
                    continue
                if message["content"].get("execution_state") != "idle":
                    self.keep(message)
                    continue
                is_idle = True
            with suppress(Empty):
                found = self.client.get_shell_msg(timeout=0.1)
                if found["parent_header"].get("msg_id") == request:
                    reply = found["content"]
        return reply

    def keep(self, message: dict[str, Any]) -> None:
        if message["msg_type"] == "clear_output":
            self.outputs, self.room = [], MOST_OUTPUT
        self.room -= len(str(message["content"])) + 1000
        if self.room > 0 or message["msg_type"] == "error":
            with suppress(ValueError, ValidationError):  # not every message is an output
                self.outputs.append(output_from_msg(message))


class Manager(KernelManager):
    """Starts ipykernel with our command for Python, whatever kernels the user has installed."""

    python: list[str]

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return [*self.python, "-m", "ipykernel_launcher", "-f", self.connection_file, *ARGUMENTS]


@contextmanager
def new_kernel(
    files: dict[str, bytes], start_in: Path, course: Path, limits: Confinement, seconds: float
) -> Iterator[Kernel]:
    """A kernel that works among `files`, in their folder `start_in`. Nothing it writes is kept."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        write_all(scratch / "work", files)
        work = scratch / "work" / start_in
        manager = Manager(connection_file=str(scratch / "kernel.json"))
        manager.python = limits.python(scratch, work, course)
        if sys.platform != "win32":
            manager.transport, manager.ip = "ipc", str(scratch / "socket")
            assert manager.kernel_spec
            manager.kernel_spec.interrupt_mode = "message"  # a signal would reach bubblewrap
        manager.start_kernel(cwd=work, stdout=DEVNULL, stderr=DEVNULL)
        kernel = Kernel(manager, seconds)
        try:
            kernel.client.start_channels(hb=False)
            kernel.client.wait_for_ready(SECONDS_TO_START)
            yield kernel
        finally:
            kernel.client.stop_channels()
            manager.shutdown_kernel(now=True)
