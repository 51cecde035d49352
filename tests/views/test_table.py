"""Tables of results."""

import numpy as np
import pytest

from l2s_teach.views.table import table


@pytest.mark.parametrize("kind", [float, np.float64, np.float32, np.float16])
def test_every_kind_of_float_is_rounded(kind):
    assert table(["x"], [[kind(1 / 3)]]).rows == [["0.33"]]


def test_a_short_row_hides_no_cell_of_the_others():
    assert str(table(["a", "b"], [["x", 1, 2], ["y"]])) == "a  b\nx  1  2\ny"
