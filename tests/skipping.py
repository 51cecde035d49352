"""What a test does when something that it needs is missing."""

import os

import pytest


def skip_or_fail(reason):
    """A test that lacks something is skipped, but fails under CI=true."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
