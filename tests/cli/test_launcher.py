import pytest
import typer

from game.cli.commands import app
from tools import run


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """The launcher in an empty checkout, with the programs that it would start recorded instead."""
    started = []

    def call(command, **options):
        started.append([word for word in command[1:] if word not in ("-m", "-P")])
        run.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        run.PYTHON.touch()
        return 0

    (tmp_path / "pyproject.toml").write_text("one")
    for name, path in (("ROOT", ""), ("VENV", ".venv"), ("PYTHON", ".venv/bin/python")):
        monkeypatch.setattr(run, name, tmp_path / path)
    monkeypatch.setattr(run.subprocess, "call", call)
    monkeypatch.setattr(run, "has_pip", lambda: run.PYTHON.exists())
    return started


def test_it_installs_once_and_again_when_the_project_changes(commands, tmp_path):
    for action in ("play", "play", "test", "play", "test"):
        run.main([action])
    (tmp_path / "pyproject.toml").write_text("two")
    run.main(["play"])
    programs = ["venv", "pip", "game", "game", "pip", "pytest", "game", "pytest", "pip", "game"]
    assert [command[0] for command in commands] == programs
    assert [command[-1] for command in commands if command[0] == "pip"] == [".", ".[dev]", "."]


def test_a_failed_install_is_explained_and_leaves_no_stamp(commands, monkeypatch):
    monkeypatch.setattr(run.subprocess, "call", lambda command, **options: 1)
    with pytest.raises(SystemExit, match="python3-venv"):
        run.main(["play"])
    assert not run.VENV.exists()


def test_an_old_python_is_told_so(commands, monkeypatch):
    monkeypatch.setattr(run, "OLDEST_PYTHON", (99, 0))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later"):
        run.main(["play"])
    assert commands == []


@pytest.mark.parametrize(
    ("given", "passed"), [("", ""), ("titans-duel --seed 1", "play titans-duel --seed 1"), ("list", "list")]
)
def test_play_passes_its_arguments_on(given, passed):
    assert run.game_arguments(given.split()) == passed.split()


def test_it_knows_every_command():
    assert typer.main.get_command(app).commands.keys() <= set(run.COMMANDS)


@pytest.mark.parametrize(("given", "parallel"), [("-q -m rule", True), ("-n 0", False), ("-n4", False), ("-s", False)])
def test_tests_use_all_cores_unless_told_otherwise(given, parallel):
    assert run.pytest_arguments(given.split()) == ["-n", "auto", "--dist", "loadgroup"] * parallel + given.split()
