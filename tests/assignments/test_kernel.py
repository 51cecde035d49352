"""A kernel's reply and its outputs travel apart, and may arrive in either order."""

from queue import Empty
from unittest.mock import Mock

import pytest

from tests.assignments.tiny import marking


def message(kind, **content):
    header = {"msg_type": kind}
    return {"header": header, **header, "parent_header": {"msg_id": "1"}, "content": content}


@pytest.mark.parametrize("last", [message("status", execution_state="idle"), Empty])
def test_outputs_that_come_after_the_reply_are_kept(plug_ins, last):
    kernel = marking("kernel").Kernel(Mock(), seconds=60)
    kernel.client.execute.return_value = "1"
    kernel.client.get_iopub_msg.side_effect = [
        Empty,
        message("stream", name="stdout", text="42"),
        last,
    ]
    kernel.client.get_shell_msg.side_effect = [message("execute_reply", status="ok"), Empty]
    assert kernel.run("print(42)").name == "FINISHED"
    assert [output.text for output in kernel.outputs] == ["42"]
