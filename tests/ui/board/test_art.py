"""Nothing that is shipped borrows another's look."""

import tomllib
from itertools import combinations

import pygame
import pytest
from msgspec.structs import asdict

from game import catalog
from game.content.paths import assets_dir
from game.content.profiles import shipped_profiles
from game.geometry.shapes import rectangle
from game.ui.board.ground import LANDS
from game.ui.board.sprites import art
from game.ui.board.terrain import PAINTERS
from tests.ui.board.showcase import feature

DRAWN = {path.stem for path in (assets_dir() / "art").glob("*.svg")}


def seen(name):
    """At about its size in play."""
    picture = pygame.Surface((40, 40), depth=32)
    picture.fill((90, 90, 70))
    picture.blit(art(name, 40, 0))
    return pygame.surfarray.array3d(picture).astype(int)


def lookalikes(pictures, least):
    """The pairs that differ plainly in less than this share of their pixels."""
    return [
        (a, b) for a, b in combinations(pictures, 2) if (abs(pictures[a] - pictures[b]).max(axis=2) > 20).mean() < least
    ]


@pytest.mark.parametrize("ruleset", ["titans", "epic", "siege", "fleet"])
def test_every_shipped_piece_has_a_picture_of_its_own(ruleset):
    tables = asdict(shipped_profiles(catalog.rulesets()[ruleset]))
    arts = {
        f"{table}.{key}": profile.art
        for table, profiles in tables.items()
        if table != "weapons" and isinstance(profiles, dict)
        for key, profile in profiles.items()
        if getattr(profile, "art", "")
    }
    assert len(arts) > 15
    assert [name for name in arts.values() if not {name, f"{name}-torso"} & DRAWN] == []
    assert lookalikes({key: seen(name) for key, name in arts.items()}, 0.06) == []


def test_no_two_sprites_are_the_same():
    assert len({seen(name).tobytes() for name in DRAWN}) == len(DRAWN)


def test_every_kind_of_terrain_has_a_look_of_its_own(board):
    plan, (x, y) = rectangle((20, 15), 8, 6), map(round, board.camera.to_screen((20, 15)))
    pictures = {
        kind: board.show(terrain=(feature(kind, plan, 3),))[x - 60 : x + 60, y - 45 : y + 45] for kind in PAINTERS
    }
    assert len(set(PAINTERS.values())) == len(PAINTERS)
    assert lookalikes(pictures, 0.1) == []


def test_the_shipped_scenarios_use_every_ground():
    maps = (assets_dir().parent / "maps").glob("*.toml")
    assert {tomllib.loads(path.read_text())["table"]["theme"] for path in maps} == set(LANDS)
