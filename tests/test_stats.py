import numpy as np
import pytest

from l2s_teach.stats import Scores, over_seeds


def test_every_setting_meets_every_seed():
    results = over_seeds(lambda base, seed: base + seed**2, {"low": 0, "high": 10}, seeds=4)
    assert list(results) == ["low", "high"]
    assert results["high"].values == (10, 11, 14, 19)
    assert results["high"].mean == 13.5
    assert results["high"].spread == pytest.approx(np.std([10, 11, 14, 19], ddof=1))


def test_scores_print_as_mean_and_spread():
    assert str(Scores((1.0, 2.0, 3.0))) == "2.0 ± 1.0"


def test_one_seed_is_refused_before_anything_runs():
    with pytest.raises(ValueError, match="two seeds"):
        over_seeds(None, {"a": 1}, seeds=1)
