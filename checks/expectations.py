"""Run Great Expectations suites on small frames.

DuckDB is not one of its back ends, so SQL first reduces the data and the suite judges the result.
"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

SPARK_CONNECT = "pyspark.sql.connect"
GX_SEVERITIES = {"error": "critical", "warning": "warning", "info": "info"}
Suite = dict[str, Any]
"""A suite as Great Expectations writes it: `name`, `expectations` and `meta`."""


class Outcome(NamedTuple):
    is_success: bool
    numbers: dict[str, Any]
    unexpected_rows: list[int]
    crash: str | None


@cache
def library() -> Any:
    # It imports every back end that is installed. Without gRPC, importing Spark Connect from a
    # notebook ends the process, so that module is hidden during the import.
    modules: dict[str, Any] = sys.modules
    modules.setdefault(SPARK_CONNECT, None)
    try:
        import great_expectations
    finally:
        if modules[SPARK_CONNECT] is None:
            del modules[SPARK_CONNECT]
    return great_expectations


@dataclass
class Judge:
    """Runs suites, and keeps each with its results for export."""

    batches: Any
    runs: list[tuple[Suite, Any]] = field(default_factory=list)

    def run(self, suite: Suite, frame: Any) -> list[Outcome]:
        """The outcome of each expectation, in the suite's order."""
        numbered = [one | {"meta": {"place": n}} for n, one in enumerate(suite["expectations"])]
        loaded = library().ExpectationSuite(suite["name"], numbered)
        # The library drops an invalid expectation without raising.
        kept = {one.meta["place"] for one in loaded.expectations}
        if invalid := [one["type"] for n, one in enumerate(numbered) if n not in kept]:
            raise ValueError(f"{invalid[0]} is unknown, or its arguments are not valid")
        validation = self.batches.get_batch({"dataframe": frame}).validate(
            loaded, result_format={"result_format": "COMPLETE", "partial_unexpected_count": 0}
        )
        validation.results.sort(key=lambda result: result.expectation_config.meta["place"])
        outcomes = list(map(_outcome, validation.results))
        for result, outcome in zip(validation.results, outcomes, strict=True):
            # Sample values and error messages can quote cells, so only numbers are kept.
            result.result = outcome.numbers
            result.exception_info = {"raised_exception": outcome.crash is not None}
        self.runs.append((suite, validation))
        return outcomes


def _outcome(result: Any) -> Outcome:
    numbers = {name: value for name, value in result.result.items() if isinstance(value, Real)}
    # An expectation that crashed is also unsuccessful; only exception_info tells them apart.
    info = result.exception_info
    entries = [info] if "raised_exception" in info else info.values()
    crash = next((str(e["exception_message"]) for e in entries if e["raised_exception"]), None)
    rows = result.result.get("unexpected_index_list") or []
    return Outcome(bool(result.success), numbers, rows, crash)


@contextmanager
def judging() -> Iterator[Judge]:
    """A context in memory, with the library's log off meanwhile: it quotes cell values."""
    gx = library()
    from great_expectations.data_context.types import base

    logger = logging.getLogger("great_expectations")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        no_bars: Any = {"globally": False}
        settings = base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(),
            progress_bars=no_bars,
            analytics_enabled=False,
        )
        context = gx.get_context(project_config=settings, mode="ephemeral")
        asset = context.data_sources.add_pandas("warehouse").add_dataframe_asset("rows")
        yield Judge(asset.add_batch_definition_whole_dataframe("all"))
    finally:
        logger.setLevel(level)
