"""Make Ctrl-C and SIGTERM stop a running query.

Python runs signal handlers on the main thread, which may be deep inside DuckDB for minutes.
"""

import os
import signal
from contextlib import suppress
from functools import cache
from threading import Thread
from typing import Any
from weakref import WeakSet

SESSIONS: WeakSet[Any] = WeakSet()


def _watch(signals: int) -> None:
    while os.read(signals, 1):
        for connection in list(SESSIONS):
            # One that is closed has nothing to stop.
            with suppress(Exception):
                connection.interrupt()


@cache
def stop_queries_on_signal() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if os.name == "posix":
        signals, alarm = os.pipe()
        os.set_blocking(alarm, False)
        signal.set_wakeup_fd(alarm)
        Thread(target=_watch, args=(signals,), daemon=True).start()
