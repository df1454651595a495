import os
import re

import pytest
from msgspec.structs import replace

from game import catalog, limits
from game.content.armies import ArmyList
from game.content.errors import ContentError
from game.content.folders import armies_dir, file_for
from game.content.formats.text import read_text
from game.content.names import plain_text
from game.content.paths import maps_dir
from game.rules.siege.army.entries import Entry
from game.rules.siege.profiles import Members
from game.saves import list_saves, read_save, saves_dir, write_save

PATROL = (maps_dir() / "fleet-patrol.toml").read_text()
SLY = "[red]A\x1b[2J\0\u202e<b>&B"
SHOWN = "[red]A[2J<b>&B"
posix = pytest.mark.skipif(os.name != "posix", reason="it needs links and pipes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (limits.LARGEST_TOML + 1), "may have 8 MB"),
        ("a" + ".a" * 100_000 + " = 1", "may have 64 levels"),
        ("a = " + "[" * 70 + "]" * 70, "may have 64 levels"),
        ('a = "' + '\\"' * 100_000, "not valid TOML"),
        ('{"a":' * 100_000, "not a Titanfield save"),
        (
            f"terrain = [{{kind = 'x', outline = [{'[1, 2],' * 201}]}}]\n{PATROL}",
            "outline: expected a list of length <= 200",
        ),
    ],
    ids=["size", "dots", "brackets", "quotes", "json", "corners"],
)
def test_too_much_is_refused(tmp_path, text, message):
    (tmp_path / "big.toml").write_text(text)
    with pytest.raises(ContentError, match=rf"big\.toml.*{re.escape(message)}"):
        catalog.load(tmp_path / "big.toml")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(limits.LARGEST_FILE + 1)
    with pytest.raises(ContentError, match="may have 256 MB"):
        catalog.load(tmp_path / "huge")


def test_too_many_models_are_refused():
    scenario, fifty = catalog.load("siege-outpost").scenario, Members(model="marine", count=50)
    horde = tuple(Entry(profile="tactical", name=f"Mob {it}", members=(fifty, fifty)) for it in range(21))
    path = catalog.store_scenario(
        replace(scenario, armies=(replace(scenario.armies[0], units=horde), scenario.armies[1]))
    )
    with pytest.raises(ContentError, match="a battle may have 2,000"):
        catalog.load(path)
    with pytest.raises(ValueError, match="100 models at most"):
        Entry(profile="tactical", name="Mob", members=(fifty,) * 3)


@pytest.mark.parametrize("name", ["../../up", "/etc/x", "C:\\x", "..", "NUL", "com1", "a\0b", "\U0002000b" * 80])
def test_any_name_makes_a_file_in_the_folder(name):
    path = file_for(armies_dir(), name)
    assert path.parent == armies_dir()
    assert re.fullmatch(r"[\w-]{1,60}\.toml", path.name)
    assert path.stem not in ("nul", "com1")


@posix
def test_links_and_pipes_lead_nowhere(tmp_path):
    army = ArmyList(ruleset="fleet", name="Link")
    outside = catalog.store_army(replace(army, name="Outside"), tmp_path / "outside.toml")
    armies_dir().mkdir(parents=True)
    (armies_dir() / "link.toml").symlink_to(outside)
    os.mkfifo(armies_dir() / "pipe.toml")
    link, pipe = (fault.cause for fault in catalog.own_armies().faults)
    assert "leads out of its folder" in link
    assert "a device or a pipe" in pipe
    with pytest.raises(ContentError, match="leads out of its folder"):
        catalog.store_army(army)
    assert "Outside" in read_text(outside)


def test_markup_is_kept_as_text_and_controls_are_dropped():
    assert plain_text(SLY) == SHOWN
    assert plain_text("e\u0301\ttwo\nlines\ud800") == "é two lines"


def test_the_terminal_gets_plain_text_from_names_keys_and_saves(tmp_path, command):
    setup = catalog.load("fleet-patrol")
    sly = replace(setup, scenario=replace(setup.scenario, title=SLY))
    assert f"'{SHOWN}'" in command("check", catalog.store_scenario(sly.scenario)).out
    write_save(saves_dir() / "sly.json", catalog.new_battle(sly, 1), None)
    assert read_save(saves_dir() / "sly.json", catalog.rulesets()).battle.setup.scenario.title == SHOWN
    assert list_saves()[0].title == SHOWN
    (tmp_path / "key.toml").write_text('"\\u001b[2J" = 1\n' + PATROL)
    assert "\x1b" not in command("check", tmp_path / "key.toml", status=2).err
