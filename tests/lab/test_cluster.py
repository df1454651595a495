"""A real scheduler and real workers, which these tests start on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

from game import catalog
from game.cli.main import main
from game.lab import cluster
from game.lab.cluster import Cluster
from game.lab.crews import Alone, CrewError, played_by
from game.lab.experiment import Experiment
from game.lab.sweeps import sweep_from

distributed = pytest.importorskip("distributed")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def until(ready):
    deadline = time.monotonic() + 120
    while not (found := ready()):
        assert time.monotonic() < deadline, "the cluster did not start"
        time.sleep(0.1)
    return found


@pytest.fixture
def dask(tmp_path):
    """Starts a process far from the checkout and from the player's folder."""
    started = []

    def start(*words):
        command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
        away = os.environ | {"TITANFIELD_HOME": str(tmp_path / "elsewhere"), "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        started.append(subprocess.Popen(command, cwd=tmp_path, env=away))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def address_in(file):
    try:
        return json.loads(file.read_text())["address"]
    except (OSError, ValueError):
        return None


def patrols(games):
    setup = catalog.load_setup("fleet-patrol")
    return Experiment(setup, ("baseline", "random"), games, 3, sweep_from("orange=100,300", setup))


def outcomes(played):
    return sorted((result.seed, result.errors, result.digest, result.units) for _, result in played)


def test_a_cluster_through_its_life(dask, tmp_path, monkeypatch, capsys):
    scheduler = dask("scheduler", "--port", 0, "--scheduler-file", tmp_path / "scheduler.json")
    address = until(lambda: address_in(tmp_path / "scheduler.json"))
    with monkeypatch.context() as patch, pytest.raises(CrewError, match="has no workers; start some"):
        patch.setattr(cluster, "FIRST_WORKER_SECONDS", 0)
        list(played_by(Cluster(patrols(1).jobs(), address, "fleet")))

    # Two threads each, as a user's workers will have.
    workers = {name: dask("worker", address, "--no-nanny", "--nthreads", 2, "--name", name) for name in "ab"}
    experiment = patrols(8)
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
        names = {key: it["name"] for key, it in client.scheduler_info()["workers"].items()}
        with closing(Cluster(experiment.jobs(), address, "fleet")) as crew:
            played = crew.collect(0.001)
            workers[names[until(lambda: next((key for key, it in client.processing().items() if it), None))]].kill()
            played += played_by(crew)
        assert len(client.nthreads()) == 1
    assert outcomes(played) == outcomes(played_by(Alone(experiment.jobs())))
    assert [(seed, errors) for seed, errors, _, _ in outcomes(played)] == [(seed, 0) for seed in range(3, 19)]

    with pytest.raises(SystemExit, match="0"):
        main(["simulate", "fleet-patrol", "--players", "random,random", "--scheduler", address, "--json"])
    assert json.loads(capsys.readouterr().out)["games"][0]["finished"]

    with monkeypatch.context() as patch, pytest.raises(CrewError, match="this is Titanfield 9; install the same"):
        patch.setattr(cluster, "stamp", lambda ruleset: "Titanfield 9")
        list(played_by(Cluster(patrols(1).jobs(), address, "fleet")))

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    crew = Cluster(patrols(1000).jobs(), address, "fleet")
    crew.collect(0.001)
    scheduler.kill()
    with pytest.raises(CrewError, match="has gone"):
        list(played_by(crew))


def test_an_unreachable_scheduler_is_bad_input(monkeypatch, capsys):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(SystemExit, match="2"):
        deaf.bind(("127.0.0.1", 0))
        main(["simulate", "fleet-patrol", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"])
    assert "--scheduler: no Dask scheduler answers at 'tcp://127.0.0.1:" in capsys.readouterr().err


@pytest.mark.parametrize("address", ["://", "tcp://", "tcp://:8786", ":8786", "tcp://127.0.0.1", "8786"])
def test_half_an_address_is_refused_before_any_connection(monkeypatch, address):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("it tried to connect"))
    with pytest.raises(CrewError, match="expected a host and a port"):
        Cluster((), address, "fleet")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CrewError, match=r"pip install 'titanfield\[cluster\]'"):
        Cluster((), "unused", "fleet")


def test_a_worker_without_the_package_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "game.lab.cluster", None)
    assert cluster._remote()("fleet", "Titanfield 9", None).startswith("it lacks Titanfield 9")
