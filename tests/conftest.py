import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _never_the_players_home(tmp_path_factory):
    """Fixtures of a wider scope run before `home` does."""
    os.environ["TITANFIELD_HOME"] = str(tmp_path_factory.mktemp("session-home"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a user folder of its own, which does not exist yet."""
    monkeypatch.setenv("TITANFIELD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def _data_with_toy(tmp_path_factory):
    from game.content import paths
    from tests import toy

    root = tmp_path_factory.mktemp("data")
    for folder in (paths.assets_dir(), paths.maps_dir(), toy.FOLDER / "assets", toy.FOLDER / "maps"):
        shutil.copytree(folder, root / folder.name, dirs_exist_ok=True)
    return root


@pytest.fixture
def with_toy(_data_with_toy, monkeypatch):
    """Ships the toy as any rule set is shipped: its files beside the others, and its name in the catalog."""
    from game import catalog
    from game.content import paths
    from tests import toy

    monkeypatch.setattr(paths, "_DATA", _data_with_toy)
    installed = (*catalog.installed._installed(), toy.TOY)
    monkeypatch.setattr(catalog.installed, "_installed", lambda: installed)
