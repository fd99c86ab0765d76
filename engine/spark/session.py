"""Start or join a Spark session, and choose how it keeps intermediate results."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...errors import InputError

SQL_SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    # With it on, Spark's optimiser fails on a union of checkpointed results.
    "spark.sql.constraintPropagation.enabled": "false",
    # Otherwise "${x}" in users' text would be read as a variable.
    "spark.sql.variable.substitute": "false",
    # Otherwise a ragged row would pass if the columns at fault were not read.
    "spark.sql.csv.parser.columnPruning.enabled": "false",
    # Otherwise Spark knows only a few encodings, each by one name.
    "spark.sql.legacy.javaCharsets": "true",
    "spark.sql.runSQLOnFiles": "false",
}
IDLE_TIMEOUT = "spark.dynamicAllocation.cachedExecutorIdleTimeout"
NEVER = "2147483647s"


def _own_settings(master: str | None) -> dict[str, Any]:
    """For an application of our own, which keeps each executor that holds a result of ours."""
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=home and str(Path(home, "bin"))):
        raise InputError(
            "--engine spark needs Java 17 or later: install it, and set JAVA_HOME or PATH"
        )
    settings: dict[str, Any] = {
        "spark.app.name": "labelaudit",
        "spark.ui.showConsoleProgress": False,
        "spark.log.level": "OFF",
        IDLE_TIMEOUT: NEVER,
    }
    if master:
        settings["spark.master"] = master
    if master and master.startswith("local"):
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings |= dict.fromkeys(("spark.driver.host", "spark.driver.bindAddress"), "127.0.0.1")
        settings |= {"spark.ui.enabled": False, "spark.sql.shuffle.partitions": os.cpu_count() or 2}
    return settings


def start_session(master: str | None) -> Any:
    is_remote = bool(master and master.startswith("sc://"))
    if not find_spec("pyspark") or (is_remote and not find_spec("grpc")):
        raise InputError(
            '--engine spark needs the spark extra: in a clone, run pip install ".[spark]"'
        )
    settings = {"spark.remote": master} if is_remote else _own_settings(master)
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    # It would print the whole query plan before each error that we explain in a line.
    PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
    builder: Any = SparkSession.builder
    return builder.config(map=settings | SQL_SETTINGS).getOrCreate()


def checkpoints_to_storage(session: Any) -> bool:
    """Whether results go to shared storage. Executors may hold them only if none is let go."""
    if session.conf.get("spark.checkpoint.dir", None):
        return True
    is_dynamic = session.conf.get("spark.dynamicAllocation.enabled", "false").lower() == "true"
    if is_dynamic and session.conf.get(IDLE_TIMEOUT, None) not in (None, NEVER):
        raise InputError(
            "this cluster lets go of executors that hold results. Set spark.checkpoint.dir to "
            "storage that they share"
        )
    return False
