"""Run a Great Expectations suite on a small frame.

DuckDB is not one of its back ends, so SQL first reduces the data and the suite judges the result.
"""

import logging
import os
import sys
from functools import cache
from typing import Any, NamedTuple

SPARK_CONNECT = "pyspark.sql.connect"


class Outcome(NamedTuple):
    is_success: bool
    result: dict[str, Any]
    crash: str | None


@cache
def library() -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    # Its log quotes cell values, which may be gated.
    logging.getLogger("great_expectations").setLevel(logging.CRITICAL + 1)
    # It imports every back end that is installed. Without gRPC, importing Spark Connect from a
    # notebook ends the process, so that one is made to look absent.
    modules: dict[str, Any] = sys.modules
    modules.setdefault(SPARK_CONNECT, None)
    try:
        import great_expectations
    finally:
        if modules[SPARK_CONNECT] is None:
            del modules[SPARK_CONNECT]
    return great_expectations


def run_suite(name: str, expectations: list[dict[str, Any]], frame: Any) -> list[Outcome]:
    """The outcome of each expectation, given as a `type` and its `kwargs`, in the order given."""
    gx = library()
    from great_expectations.data_context.types import base
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    # No Data Docs and no stores on disk: they would hold cell values.
    settings = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
    )
    context = gx.get_context(project_config=settings, mode="ephemeral")
    asset = context.data_sources.add_pandas("warehouse").add_dataframe_asset("rows")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": frame})
    configured = [
        ExpectationConfiguration(one["type"], one.get("kwargs", {}), meta={"place": place})
        for place, one in enumerate(expectations)
    ]
    suite = gx.ExpectationSuite(name, expectations=[one.to_domain_obj() for one in configured])
    results = batch.validate(
        suite, result_format={"result_format": "COMPLETE", "partial_unexpected_count": 0}
    ).results
    results.sort(key=lambda result: result.expectation_config.meta["place"])
    return [
        Outcome(bool(result.success), result.result or {}, _crash(result)) for result in results
    ]


def _crash(result: Any) -> str | None:
    """An expectation that crashed also comes back as unsuccessful; only this tells them apart."""
    info = result.exception_info or {}
    for entry in [info] if "raised_exception" in info else info.values():
        if entry["raised_exception"]:
            return str(entry["exception_message"])
    return None
