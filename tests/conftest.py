import json
import os
import signal
import subprocess
import sys
import warnings
from dataclasses import dataclass
from functools import partial

import pytest
from children import HANG
from hypothesis import HealthCheck, settings

from hatopt.cli.main import run
from hatopt.runtime import workers
from hatopt.runtime.forking import has_one_thread

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=30, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """No test meets the user's checkpoints."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


ALLOWANCES = [
    "api.audits._MOST_WAITING_SECONDS",
    "api.draw._LEAST_DRAWING_SECONDS",
    "api.output_merge._LEAST_CHECKING_SECONDS",
    "api.report._LEAST_SECONDS",
    "api.report_parts._LEAST_SECONDS",
    "batches.cluster._PATIENCE_SECONDS",
    "cli.solve._REPAIR_SECONDS",
    "driver.run._GRACE",
    "search.glance._SECONDS",
    "search.simplify._SECONDS",
    "search.simplify._SECONDS_EACH",
]
"""The times after which hatopt gives up on a step, and which no option sets. A test of one sets it itself."""


@pytest.fixture(autouse=True, scope="session")
def patience():
    """No step is given up because the machine is busy."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ALLOWANCES:
            patch.setattr(f"hatopt.{name}", HANG)
        yield


@pytest.fixture(autouse=True, scope="session")
def no_fork_with_threads():
    """Python's own warning comes too late to stop the fork, and not at all in 3.11."""
    fork = getattr(os, "fork", None)

    def checked():
        if not has_one_thread():
            warnings.warn(f"This process (pid={os.getpid()}) is multi-threaded", DeprecationWarning, stacklevel=2)
        return fork()

    with pytest.MonkeyPatch.context() as patch:
        if fork:
            patch.setattr(os, "fork", checked)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """A test that is marked `forks` gets a pytest of its own if this one has threads, as those of `-n` do."""
    if not pyfuncitem.get_closest_marker("forks") or has_one_thread():
        return None
    assert "HATOPT_TEST_ALONE" not in os.environ, "this test's own module or fixtures start a thread"
    alone = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", pyfuncitem.nodeid],
        cwd=pyfuncitem.config.rootpath,
        env=os.environ | {"HATOPT_TEST_ALONE": "1"},
        capture_output=True,
        text=True,
    )
    if alone.returncode:
        pytest.fail(alone.stdout + alone.stderr, pytrace=False)
    return True


@pytest.fixture
def patch_workers_too(monkeypatch):
    """Sets a module's constants here and in the server's forks. For many tests that is quicker than `forks`."""

    def patch(module, **values):
        def patched(target, *arguments):
            vars(module).update(values)
            target(*arguments)

        fork = workers.ServerFork
        monkeypatch.setattr(workers, "ServerFork", lambda target, *rest: fork(partial(patched, target), *rest))
        for name, value in values.items():
            monkeypatch.setattr(module, name, value)

    return patch


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """The output without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(line, *more):
        code = run([*line.split(), *map(str, more)])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def start(cli):
    """Starts Python with some arguments, and ends it after the test."""
    started = []

    def call(*arguments):
        started.append(subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL))
        return started[-1]

    yield call
    for process in started:
        process.kill()
        process.wait()


def pytest_sessionstart():
    """A shell's background job ignores Ctrl-C, and `nohup` a hang-up. So would the commands that tests then interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if os.name == "posix":
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
