"""Count false alarms and faults found: python benchmarks/scoreboard.py [--clean N] [--each N]

A clean study fails if it draws an error or a warning. A planted fault is found if one of its checks
gives a warning that names its culprit, and no warning names anyone else.
"""

import argparse
import re
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import labelaudit
from faults import FAULTS, NOTED, build
from simulated import Design


class Outcome(NamedTuple):
    seed: int
    design: Design
    is_right: bool
    messages: list[str]


def try_study(seed: int, fault: str, most_items: int) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        design = build(seed, fault, most_items, folder)
        built = labelaudit.load(folder, db=folder / "study.duckdb", analyse=True, threads=1)
        found = built.validate().query("status in ('fail', 'crashed')").to_dict("records")
    loud = [row for row in found if row["severity"] != "info" or row["status"] == "crashed"]
    messages = [f"{row['check']}: {row['message']}" for row in loud]
    if fault == "none":
        return Outcome(seed, design, not loud, messages)
    checks, _, culprits = FAULTS[fault]
    people = {f"p{number:03}" for number in culprits}

    def named(check: str, message: str) -> set[str]:
        # A pair's low kappa is a fact about the pair, and blames neither of them.
        return set() if check == "kappa_gap" else set(re.findall(r"p\d{3}", message))

    blamed = [named(row["check"], row["message"]) for row in loud]
    is_found = any(
        row["check"] in checks and named(row["check"], row["message"]) == people
        for row in (found if fault in NOTED else loud)
    )
    return Outcome(seed, design, is_found and all(own <= people for own in blamed), messages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clean", type=int, default=200, help="clean studies")
    parser.add_argument("--each", type=int, default=10, help="studies with each fault")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--most-items", type=int, default=50_000)
    parser.add_argument("--jobs", type=int, default=None)
    parser.add_argument("faults", nargs="*", default=list(FAULTS))
    given = parser.parse_args()
    counts = {"none": given.clean} | dict.fromkeys(given.faults, given.each)
    jobs = [
        (given.seed + n, fault, given.most_items) for fault in counts for n in range(counts[fault])
    ]
    n_right = Counter[str]()
    with ProcessPoolExecutor(given.jobs, get_context("spawn")) as pool:
        for outcome in pool.map(try_study, *zip(*jobs, strict=True)):
            n_right[outcome.design.fault] += outcome.is_right
            if not outcome.is_right:
                print(
                    f"Seed {outcome.seed}: {outcome.design}",
                    *outcome.messages,
                    sep="\n  ",
                    flush=True,
                )
    n_alarmed = given.clean - n_right.pop("none", 0)
    print(f"\nClean studies with a false alarm: {n_alarmed} of {given.clean}")
    for fault in given.faults:
        print(f"{fault}: {n_right[fault]} of {given.each} found")
    print(f"All faults: {n_right.total()} of {given.each * len(given.faults)} found")


if __name__ == "__main__":
    main()
