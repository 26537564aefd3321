"""What Windows and macOS need: workers that are not forks, files in UTF-8, and an install that works or says why."""

import multiprocessing
import os
import subprocess
import sys
import time
import tomllib
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from children import HANG, until
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import hatopt
from hatopt.play import trials
from hatopt.runtime import workers
from hatopt.runtime.errors import InputError
from hatopt.runtime.supervision import supervised

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
PARENT = """
import multiprocessing, os, sys, threading, time
from hatopt.runtime.workers import Worker

def hold_the_lock(line):
    line.send(None)
    sum(range(10**15))

multiprocessing.set_start_method(sys.argv[1])
for _ in range(int(sys.argv[2])):
    threading.Thread(target=time.sleep, args=[600]).start()
starting, paused, busy = (Worker(hold_the_lock) for _ in range(3))
starting.set_running(False)
paused.receive(), busy.receive()
paused.set_running(False)
if sys.argv[1] == "fork":
    starting.kill()
print(*(worker.family()[0].pid for worker in (starting, paused, busy)[sys.argv[1] == "fork" :]), flush=True)
time.sleep(600)
"""


@pytest.fixture
def spawn(monkeypatch):
    monkeypatch.setattr("multiprocessing.get_start_method", lambda allow_none: "spawn")


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.slow
@pytest.mark.parametrize("method", sorted({"fork", "spawn"}.intersection(multiprocessing.get_all_start_methods())))
@pytest.mark.parametrize("more_threads", "01")
def test_no_worker_outlives_a_killed_parent(method, more_threads):
    with subprocess.Popen([sys.executable, "-c", PARENT, method, more_threads], stdout=subprocess.PIPE) as parent:
        children = [psutil.Process(int(pid)) for pid in parent.stdout.readline().split()]
        try:
            assert len(children) >= 2 and all(map(alive, children))
            parent.kill()
            until(lambda: not any(map(alive, children)))
        finally:
            parent.kill()
            for child in filter(alive, children):
                child.kill()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seconds", "job", "cause"),
    [
        (HANG, partial(os._exit, 7), "exit code 7"),
        (HANG, lambda: 1 / 0, "ZeroDivision"),
        (0.2, lambda: time.sleep(600), "limit"),
    ],
)
def test_a_spawned_worker_that_fails_says_why_and_leaves_nothing(spawn, seconds, job, cause):
    assert workers.call_within(HANG, os.getpid) != os.getpid()  # That starts loky's trackers, which stay.
    before = set(psutil.Process().children())
    with pytest.raises(InputError, match=cause):
        workers.call_within(seconds, job)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("refusal", [psutil.AccessDenied(), OSError(22, "Invalid parameter")], ids=["macOS", "Wine"])
def test_the_memory_limit_holds_where_shared_pages_cannot_be_counted(monkeypatch, refusal):
    monkeypatch.setattr(psutil.Process, "memory_full_info", Mock(side_effect=refusal))
    with pytest.raises(InputError, match="memory limit of 1 MB"):
        supervised(HANG, 1 << 20, lambda: False, lambda: 1, lambda share: time.sleep(600))


class Arrival:
    """Makes a folder as a worker unpickles it."""

    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (self.folder,)


@pytest.mark.slow
def test_starting_a_spawned_worker_is_not_counted_against_its_limit(spawn, tmp_path, monkeypatch):
    arrived = tmp_path / "arrived"
    monkeypatch.setattr(workers, "time", Mock(monotonic=lambda: 2 * HANG if arrived.exists() else 0))
    assert workers.call_within(HANG, repr, Arrival(arrived)) == "None"


@pytest.mark.slow
def test_spawned_workers_share_items_in_order(spawn):
    squares, pids = zip(*workers.spread(lambda x: (x * x, os.getpid()), range(5), lambda: 1))
    assert (squares, len(set(pids) - {os.getpid()})) == ((0, 1, 4, 9, 16), 2)


@pytest.mark.slow
def test_spawned_workers_simulate_the_same_trials(spawn, monkeypatch):
    started = []
    monkeypatch.setattr(trials, "_CHUNKS_PER_START", 1)
    monkeypatch.setattr(trials, "Worker", lambda *work: started.append(work) or workers.Worker(*work))
    one, two = (
        hatopt.simulate("codebreakers-biased", "spare-majority", trials=200_000, seed=1, workers=count)
        for count in (1, 2)
    )
    assert (one.histogram, len(started)) == (two.histogram, 2)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ebert-coins", "two-rounds"])
def test_games_and_their_answers_reach_spawned_workers(game, request, monkeypatch):
    monkeypatch.setattr("hatopt.driver.run.is_slight", lambda game: False)
    usual = hatopt.solve(game, {"n": 2})
    request.getfixturevalue("spawn")
    assert workers.call_within(HANG, lambda: usual).to_json() == usual.to_json()
    spawned = hatopt.solve(game, {"n": 2}, workers=2)
    assert (spawned.value, spawned.status) == (usual.value, usual.status)


@pytest.mark.slow
def test_prove_and_explain_run_under_spawn(spawn, cli):
    cli("solve ebert -p n=4 --no-prove --target 3/4 -o r.json")
    proved = cli("prove r.json --json")
    assert (Fraction(proved.json["bound"]), proved.err) == (Fraction(3, 4), "")
    explained = cli("explain r.json")
    assert (explained.code, explained.err) == (0, "") and "pass" in explained.out


@pytest.mark.slow
def test_a_redirected_table_keeps_its_names_whatever_the_code_page(cli):
    game = 'mode = "strategy"\nplayers = ["Zoë", "Łukasz", "美咲"]\ncolors = ["röd", "синий"]\nmay_pass = true\n'
    Path("game.toml").write_text(game + 'score = "right >= 1 and wrong == 0"', "utf-8")
    cli("solve game.toml -o r.json")
    with open("table.csv", "wb") as table:
        line = [sys.executable, "-m", "hatopt", "export", "r.json", "--format", "table"]
        subprocess.run(line, stdout=table, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert "美咲" in Path("table.csv").read_text("utf-8")
    assert cli("evaluate game.toml table.csv --json").json["value"] == "3/4"


@pytest.mark.parametrize(
    ("system", "machine", "latest"), [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True)]
)
def test_only_an_intel_mac_is_held_to_an_older_numba(system, machine, latest):
    allowed = SpecifierSet()
    for need in map(Requirement, PROJECT["dependencies"]):
        if need.name == "numba" and (
            not need.marker or need.marker.evaluate({"sys_platform": system, "platform_machine": machine})
        ):
            allowed &= need.specifier
    assert ("0.62.1" in allowed, "0.63" in allowed) == (True, latest)


def test_a_python_that_has_no_solver_is_refused():
    assert list(SpecifierSet(PROJECT["requires-python"]).filter(["3.10", "3.11", "3.14.2", "3.15"])) == [
        "3.11",
        "3.14.2",
    ]
