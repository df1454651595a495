import pytest

from game.cli.main import main


@pytest.fixture
def house(home):
    """Puts a house rule in the player's folder. Its own text starts on line 4."""

    def write(name, ruleset, text):
        path = home / "house-rules" / f"{name}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'format = "titanfield-profiles"\nversion = 1\nruleset = "{ruleset}"\n{text}\n', "utf-8")
        return path

    return write


@pytest.fixture
def command(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return printed

    return run
