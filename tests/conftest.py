import os
import sys
from pathlib import Path

import pytest
from hosts import hosts  # noqa: F401
from hypothesis import HealthCheck, settings
from studies import Result, Study

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
DATA = os.environ.get("LABELAUDIT_TEST_DATA") and Path(os.environ["LABELAUDIT_TEST_DATA"]).resolve()


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LABELAUDIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "80")
    hub_settings = [name for name in os.environ if name.startswith(("HF_", "HUGGING"))]
    for name in ("LABELAUDIT_DB", "LABELAUDIT_TIMEOUT", "GITHUB_TOKEN", *hub_settings):
        monkeypatch.delenv(name, raising=False)
    # Nor may a test find the logins that are stored in the user's home.
    monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setattr("labelaudit.loaders.sources.transfers.PAUSES", (0, 0, 0))
    # No test may reach a real service: port 9 on this machine refuses the connection.
    for name in (
        "GITHUB_API_URL",
        "LABELAUDIT_GITHUB_RAW_URL",
        "LABELAUDIT_GITHUB_LFS_URL",
        "HF_ENDPOINT",
    ):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study")


@pytest.fixture(scope="session")
def real_data():
    if not DATA:
        pytest.skip("set LABELAUDIT_TEST_DATA to the folder of real releases")
    return DATA


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    import labelaudit

    return labelaudit.load(
        "example", db=tmp_path_factory.mktemp("example") / "example.duckdb", analyse=True
    )


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command's own entry point in this process."""
    from labelaudit.cli import main

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["labelaudit", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(int(stop.value.code or 0), *capsys.readouterr())

    return run
