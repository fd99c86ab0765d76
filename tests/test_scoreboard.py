"""A quick part of benchmarks/scoreboard.py: clean studies stay quiet, and each fault is found."""

import sys

import pytest
from studies import ROOT

sys.path.append(str(ROOT / "benchmarks"))

from faults import FAULTS
from scoreboard import try_study

HIDDEN_DRIFT = pytest.mark.xfail(
    reason="gold that takes any vote follows an annotator who drifts high", strict=True
)
CASES = [
    *((seed, "none") for seed in range(10)),
    *((0, fault) for fault in FAULTS if fault != "drifts"),
    pytest.param(0, "drifts", marks=HIDDEN_DRIFT),
    (1, "drifts"),
]


@pytest.mark.parametrize(("seed", "fault"), CASES)
def test_a_simulated_study(seed, fault):
    outcome = try_study(seed, fault, most_items=1000)
    assert outcome.is_right, (outcome.design, outcome.messages)
