"""Time labelaudit beside the tools that it replaces: python benchmarks/run.py [PART ...]

Whole processes are timed in turn. Each line gives medians, their ratio and peak memory, and a part
stops if the two sides' numbers differ.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

Command = list[Any]
LABELAUDIT = Path(sys.executable).with_name("labelaudit")
PEERS = [sys.executable, Path(__file__).with_name("peers.py")]
REPORTS = ("baselines", "bias", "pairs", "agreement")
CORE_NUMBERS = """
    select concat(dimension, ' floor') as name, avg(f1) as value from baselines
    where predictor = 'always:yes' group by 1
    union all select concat(dimension, ' bias'), max(bias) from annotator_bias
    where label = 'yes' group by 1
    union all select concat(dimension, ' kappa'), avg(cohen_kappa) from pair_agreement group by 1
    union all select concat(dimension, ' alpha'), avg(value) from agreement
    where coefficient = 'krippendorff_alpha' group by 1"""
SHAPES: dict[str, dict[str, Any]] = {
    "plain": {},
    "shuffled rows": {"is_shuffled": True},
    "Parquet": {"suffix": "parquet"},
    "JSON Lines": {"suffix": "jsonl"},
    "3 ratings an item": {"per_item": 3},
    "100 ratings an item": {"per_item": 100},
    "10,000 annotators": {"n_annotators": 10_000},
    "50 classes": {"n_classes": 50},
    "ten slice columns": {"n_slices": 10},
    "300-word texts": {"n_words": 300, "n_terms": 1000, "n_labels": 50_000},
    "a prediction for each label": {"n_systems": 5, "n_labels": 100_000},
}


class Timing(NamedTuple):
    seconds: float
    mib: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mib:,.0f} MiB"


def run(*commands: Command) -> Timing:
    """Run commands one after another: their total time, highest memory and last output."""
    started, peak, output = time.perf_counter(), 0, ""
    for command in commands:
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            errors.seek(0)
            if process.returncode:
                sys.exit(f"{command} exited with {process.returncode}:\n{errors.read()[-2000:]}")
            peak, output = max(peak, usage.ru_maxrss), out.read()
    return Timing(
        time.perf_counter() - started,
        peak / (1 << (20 if sys.platform == "darwin" else 10)),
        output,
    )


def generate(folder: Path, keys: dict[str, Any]) -> Path:
    from releases import Shape, make_release

    return make_release(folder, Shape(**keys))


@dataclass
class Bench:
    folder: Path
    repeats: int
    scale: float
    real_data: Path | None

    def release(self, n_labels: int, **keys: Any) -> Path:
        keys = {"n_labels": int(n_labels * self.scale), **keys}
        name = "-".join(f"{key}={value}" for key, value in keys.items())
        # In another process, as a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(generate, self.folder / name, keys).result()

    def medians(self, *sides: list[Command]) -> list[Timing]:
        rounds = [[run(*side) for side in sides] for _ in range(self.repeats)]
        return [
            Timing(
                statistics.median(t.seconds for t in own), max(t.mib for t in own), own[-1].output
            )
            for own in zip(*rounds, strict=True)
        ]

    def compare(self, work: str, ours: list[Command], theirs: list[Command]) -> list[Timing]:
        us, them = self.medians(ours, theirs)
        print(
            f"| {work} | {us} | {them} | {us.seconds / them.seconds:.2f}x the time "
            f"({them.seconds / us.seconds:.2f}x as fast), {us.mib / them.mib:.2f}x the memory |",
            flush=True,
        )
        return [us, them]

    def small(self, command: str) -> Command:
        """A command on mh-stigma; without its files, on the example."""
        source = ["mh-stigma", "--data", self.real_data] if self.real_data else ["example"]
        return [LABELAUDIT, command, *source, "--db", self.folder / f"{source[0]}.duckdb"]


def on(release: Path, *words: Any) -> Command:
    return [LABELAUDIT, *words, "--db", release / "bench.duckdb"]


def load_and_report(release: Path) -> list[Command]:
    return [on(release, "load", release), *(on(release, "report", name) for name in REPORTS)]


def require_same(ours: dict[str, float], theirs: str, tolerance: float = 1e-9) -> None:
    expected = json.loads(theirs)
    if ours.keys() != expected.keys() or not all(
        math.isclose(ours[k], expected[k], abs_tol=tolerance) for k in ours
    ):
        sys.exit(f"The two sides differ:\n{ours}\n{expected}")


def rows(release: Path, query: str) -> list[dict[str, Any]]:
    return json.loads(run(on(release, "sql", query, "--format", "json")).output)


def core(bench: Bench) -> None:
    release = bench.release(10_000_000)
    _, them = bench.compare(
        "10M labels: load and four reports, beside pandas",
        load_and_report(release),
        [[*PEERS, "core", release]],
    )
    require_same({row["name"]: row["value"] for row in rows(release, CORE_NUMBERS)}, them.output)


def validate(bench: Bench) -> None:
    release = bench.release(10_000_000)
    run(on(release, "load", release, "--analyse"))
    us, them = bench.compare(
        "validate, beside Great Expectations",
        [on(release, "validate", "--format", "json")],
        [[*PEERS, "expectations", release]],
    )
    require_same(
        {
            "errors": sum(
                f["status"] == "fail" and f["severity"] == "error" for f in json.loads(us.output)
            )
        },
        them.output,
    )


def reports(bench: Bench) -> None:
    release, small = bench.release(10_000_000), bench.small("load")
    run(on(release, "load", release, "--analyse"), [*small, "--analyse"])
    names = [
        row["report"] for row in json.loads(run([LABELAUDIT, "report", "--format", "json"]).output)
    ]
    times = {
        n: bench.medians([on(release, "report", n)], [[LABELAUDIT, "report", n, *small[-2:]]])
        for n in names
    }
    worst = max(names, key=lambda name: times[name][0].seconds / times[name][1].seconds)
    slowest = max(names, key=lambda name: times[name][1].seconds)
    bench.compare(
        f"The worst report on 10M labels ({worst}), beside a small release",
        [on(release, "report", worst)],
        [[LABELAUDIT, "report", worst, *small[-2:]]],
    )
    quick, bare = (
        replace(bench, repeats=5 * bench.repeats),
        [[sys.executable, "-c", "import duckdb"]],
    )
    for words in (["report", "baselines"], ["report", slowest], ["sql", "from base_rates"]):
        quick.compare(
            f"{' '.join(words)}, beside import duckdb", [[LABELAUDIT, *words, *small[-2:]]], bare
        )
    quick.compare("--help, beside import duckdb", [[LABELAUDIT, "--help"]], bare)


def audit(bench: Bench) -> None:
    command = bench.small("audit")
    # Where PySpark is installed, the import stops early in a program that has no __file__.
    bare = [sys.executable, "-c", "__file__ = ''; import great_expectations"]
    bench.compare(f"audit {command[2]}, beside import great_expectations", [command], [bare])


def dawid_skene(bench: Bench) -> None:
    release = bench.release(1_000_000)
    us, them = bench.compare(
        "Dawid-Skene on 1M labels, beside crowd-kit",
        [[*PEERS, "our_dawid_skene", release]],
        [[*PEERS, "crowd_kit", release]],
    )
    # We smooth the confusions and crowd-kit does not, so a few items near a half differ.
    require_same(json.loads(us.output), them.output, tolerance=1e-3)


def lexicon(bench: Bench) -> None:
    release = bench.release(200_000, per_item=0, n_words=50, n_terms=1000)
    ours = [on(release, "load", release), on(release, "report", "lexicons")]
    _, them = bench.compare(
        "1,000 terms on 200,000 texts, beside pandas", ours, [[*PEERS, "lexicon", release]]
    )
    require_same(
        rows(release, "select n_hits, tp from lexicon_scores where dimension = 'all'")[0],
        them.output,
    )


def huge(bench: Bench) -> None:
    bench.compare(
        "100M labels, beside 10M",
        *(load_and_report(bench.release(n)) for n in (100_000_000, 10_000_000)),
    )


def shapes(bench: Bench) -> None:
    def grown(
        work: str, commands: Callable[[Path], list[Command]], n_labels: int = 1_000_000, **keys: Any
    ) -> None:
        small, large = (bench.release(n, **keys) for n in (n_labels, 10 * n_labels))
        bench.compare(
            f"{work}: {10 * n_labels:,} labels, beside {n_labels:,}",
            commands(large),
            commands(small),
        )

    def diff(release: Path) -> list[Command]:
        other = bench.release(round(int(release.name.split("=")[1]) / bench.scale), seed=1)
        run(on(release, "load", release), on(other, "load", other))
        return [[LABELAUDIT, "diff", release / "bench.duckdb", other / "bench.duckdb"]]

    for name, keys in SHAPES.items():
        grown(name, load_and_report, **keys)
    grown("diff of unrelated versions", diff)
    grown(
        "audit --html",
        lambda release: [on(release, "audit", release, "--html", release / "audit.html")],
    )
    grown(
        "audit of 300-word texts",
        lambda release: [on(release, "audit", release)],
        **SHAPES["300-word texts"],
    )
    grown("the Python API, from frames", lambda release: [[*PEERS, "api", release]])


PARTS = {
    part.__name__: part
    for part in (core, validate, reports, audit, dawid_skene, lexicon, huge, shapes)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--folder", type=Path, help="keep the generated releases here")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"no part named {unknown.pop()}")
    data = os.environ.get("LABELAUDIT_TEST_DATA")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            given.folder or Path(scratch),
            given.repeats,
            given.scale,
            Path(data, "mh_stigma") if data else None,
        )
        print("| Work | labelaudit | Beside | Ratio |\n|---|---|---|---|")
        for name in given.parts or PARTS:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
