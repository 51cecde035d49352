"""What an assignment's tests tell a student."""

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

from l2s_teach.exercises import assignment
from l2s_teach.exercises.assignment import at_least, at_most, close_to, expect, one_of, run_test


def double(x):
    if x is None:
        raise NotImplementedError()
    return x * x


def test_a_failure_shows_the_case_the_expected_value_and_theirs():
    def test():
        """3 marks: doubling."""
        for x in (0, 2, 3):
            expect(
                double(x),
                2 * x,
                seed=7,
            )

    assert repr(run_test(test)).splitlines() == [
        "Failed · 3 marks: doubling.",
        "Case:     double(x)",
        "  where x = 3",
        "  where seed = 7",
        "Expected: 6",
        "Yours:    9",
    ]


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ([1, 2], [1, 2], np.array([1, 2])),
        (close_to([1, 2]), (1, 2 + 1e-9), [1, 2, 3]),
        (close_to(4, within=0.4), 4.3, None),
        (at_least(90), np.float64(90), None),
        (at_most(0.05), 0, float("nan")),
        (one_of(["LEFT"]), "LEFT", "RIGHT"),
    ],
)
def test_what_each_expectation_accepts(expected, right, wrong):
    expect(right, expected)
    with pytest.raises(assignment.Mismatch):
        expect(wrong, expected)


def test_the_tally_tells_passed_failed_not_answered_and_not_run_apart(capsys):
    def right():
        expect(double(2), 4)

    def broken():
        expect(double("2"), 4)

    def blank():
        expect(double(None), 4)

    assignment.LAST_RESULTS.clear()
    assert repr(run_test(right)) == "Passed · right"
    assert "return x * x\nTypeError" in repr(run_test(broken))
    assert repr(run_test(blank)) == "Not answered · blank\nIt needs double."
    assignment.tally(tests=4)
    assert capsys.readouterr().out.startswith(
        "1 of 4 visible tests passed.\n1 failed:\n    broken\n1 not answered:\n    blank\n1 not run"
    )


def test_under_nbgrader_a_test_that_does_not_pass_raises(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(NotImplementedError):
        run_test(lambda: double(None))


@pytest.mark.slow
def test_an_answer_that_no_longer_runs_no_longer_passes():
    manager, client = start_new_kernel()

    def run(cell, code):
        """Run a cell as JupyterLab does, with its ID."""
        content = {"code": code, "silent": False, "user_expressions": {"said": "repr(verdict)"}}
        request = client.session.msg("execute_request", content, metadata={"cellId": cell})
        client.shell_channel.send(request)
        while (reply := client.get_shell_msg(timeout=120))["msg_type"] != "execute_reply":
            pass
        return str(reply["content"].get("user_expressions"))

    def run_all(answer):
        run("imports", "from l2s_teach.exercises.assignment import expect, run_test")
        run("answer", answer)
        return run("test", "def test():\n    expect(double(3), 6)\nverdict = run_test(test)")

    try:
        for wrong in ("def double(x) return 2 * x", "def twice(x): return 2 * x"):
            assert "Passed" in run_all("def double(x): return 2 * x")
            assert "Passed" in run_all("def double(x): return x + x")
            assert "is not defined" in run_all(wrong)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
