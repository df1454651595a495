import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from game.content.errors import ContentError
from game.engine.components import Placement
from game.saves import list_saves, migrations, read_save, saves_dir, write_save
from game.saves.document import sealed
from tests import toy
from tests.toy.robots import Health

PLAYERS = ("human", "normal")
FIXTURES = Path(__file__).parent / "versions"


@pytest.fixture
def save():
    write_save(saves_dir() / "mine.json", toy.play(toy.battle(), 20), PLAYERS)
    return saves_dir() / "mine.json"


def resealed(path, change):
    """Edit a save as another version of the game might have written it."""
    record = json.loads(path.read_bytes())
    del record["checksum"]
    change(record)
    path.write_bytes(sealed(record))


def error_of(path):
    before = path.read_bytes()
    with pytest.raises(ContentError) as raised:
        read_save(path, toy.RULESETS)
    assert str(raised.value).startswith(str(path))
    assert path.read_bytes() == before
    return str(raised.value)


def test_a_save_gives_back_the_battle_and_its_players(save):
    battle, game = toy.play(toy.battle(), 20), read_save(save, toy.RULESETS)
    assert game.players == PLAYERS
    assert (game.battle.setup, game.battle.history, game.battle.notice) == (battle.setup, battle.history, "")


def test_a_rewound_battle_keeps_its_new_dice_through_a_save(tmp_path):
    battle = toy.play(toy.battle(), 40)
    battle.rewind(battle.history.moments()[4])
    write_save(tmp_path / "save", battle, None)
    assert battle.history.rewinds == 1
    assert toy.play(read_save(tmp_path / "save", toy.RULESETS).battle).history == toy.play(battle).history


def test_a_save_plays_by_its_own_profiles(save):
    resealed(save, lambda record: record["profiles"]["robots"]["scout"].update(move=99))
    assert read_save(save, toy.RULESETS).battle.setup.profiles.robots["scout"].move == 99


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_save_survives_an_editor_that_only_reformats_it(save, encoding):
    text = json.dumps(json.loads(save.read_bytes()), indent=2, ensure_ascii=False)
    save.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_save(save, toy.RULESETS).battle.answers == 20
    assert list_saves()[0].title == "Scrap at the Café"


def test_a_save_cut_off_anywhere_says_so(save):
    whole = save.read_bytes()
    for length in [*range(1, 130), *range(130, len(whole) - 1, 97), len(whole) - 2]:
        save.write_bytes(whole[:length])
        assert "cut off" in error_of(save)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (bytes(4096), "not a text file"),
        (b"\x80\x04\x95 a pickle", "not a Titanfield save"),
        (b'{"format": "other", "version": 1}', "not a Titanfield save"),
        (b'[{"a": 1}]', "not a Titanfield save"),
        (b'{"a":' * 5000, "not a Titanfield save"),
        (b'{"format": "titanfield-save", "version": 2}', "made by a newer Titanfield"),
        (b'{"format": "titanfield-save", "version": 1}', "damaged"),
    ],
    ids=["empty", "zeros", "binary", "other", "list", "deep", "newer", "hollow"],
)
def test_a_foreign_file_is_refused(save, content, message):
    save.write_bytes(content)
    assert message in error_of(save)


@pytest.mark.parametrize(
    ("good", "bad"), [(b'"hull":5', b'"hull":6'), (b'"seed":1', b'"seed":2'), (b'"tape":', b'"tape"'), (b"}\n", b"}}")]
)
def test_one_changed_character_is_noticed(save, good, bad):
    save.write_bytes(save.read_bytes().replace(good, bad, 1))
    assert "damaged" in error_of(save)


def first_change(record):
    return record["history"]["events"][0]["changes"][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda record: record.update(ruleset="chess"), "ruleset: unknown rule set 'chess'"),
        (lambda record: record.pop("seed"), "missing key `seed`"),
        (lambda record: record["scenario"].update(rounds=0), "scenario.rounds: expected"),
        (lambda record: record["history"].update(marks=[]), "history.marks: the save is damaged"),
        (lambda record: record["history"].update(tape=[]), "history.marks: the save is damaged"),
        (lambda record: first_change(record)[1].update({"is": "os.system"}), "unknown component 'os.system'"),
        (lambda record: first_change(record)[1].update(round="x"), "history.events[0].changes[0].round: expected"),
        (lambda record: [event.pop("changes", 0) for event in record["history"]["events"]], "cannot be resumed"),
    ],
)
def test_a_well_sealed_save_is_still_checked(save, change, message):
    resealed(save, change)
    assert message in error_of(save)


def test_migrations_run_in_order_from_the_saves_own_version(save, monkeypatch):
    def renaming(suffix):
        return lambda old: old | {"players": [old["players"][0] + suffix, "normal"]}

    monkeypatch.setattr(migrations, "MIGRATIONS", [renaming("-2"), renaming("-3")])
    assert read_save(save, toy.RULESETS).players[0] == "human-2-3"
    resealed(save, lambda record: record.update(version=2))
    assert read_save(save, toy.RULESETS).players[0] == "human-3"


@pytest.mark.parametrize("version", range(1, migrations.newest_version() + 1))
@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_a_file_of_every_format_version_is_played_onward(version, suffix):
    battle = read_save(FIXTURES / f"toy-{version}.{suffix}", toy.RULESETS).battle
    assert (battle.notice, battle.answers) == ("", 20)
    assert battle.world.get("robot.0.0", Placement).at != (8, 18)
    assert len(battle.world.having(Health)) == 4
    assert toy.play(battle).outcome is not None


def test_a_kill_during_a_save_leaves_the_last_good_one(save):
    # The writer stops with the new save written out but not yet in place, and is killed there.
    script = """
import os, sys, time
from game.saves import write_save
from tests import toy
os.fsync = lambda file: (print("writing", flush=True), time.sleep(60))
write_save(sys.argv[1], toy.play(toy.battle(), 30), None)
"""
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script, save], cwd=root, stdout=subprocess.PIPE, text=True) as writer:
        said = writer.stdout.readline()
        writer.kill()
    assert said == "writing\n"
    assert read_save(save, toy.RULESETS).battle.answers == 20
    assert [info.path for info in list_saves()] == [save]


@pytest.mark.parametrize("number", [28, 30], ids=["disk full", "read-only disk"])
def test_disk_trouble_keeps_the_old_save_and_leaves_no_litter(save, monkeypatch, number):
    def fail(file):
        raise OSError(number, os.strerror(number))

    before = save.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(ContentError, match=f"mine.json: cannot be written: {os.strerror(number).lower()}"):
        write_save(save, toy.battle(), None)
    assert (list(save.parent.iterdir()), save.read_bytes()) == ([save], before)


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_folder_is_reported(save):
    save.parent.chmod(0o500)
    try:
        with pytest.raises(ContentError, match="permission denied"):
            write_save(save, toy.battle(), None)
    finally:
        save.parent.chmod(0o700)


def test_a_path_that_cannot_be_a_file_is_reported(save):
    for path in (save / "inside-a-file.json", save.parent):
        with pytest.raises(ContentError, match="cannot be written"):
            write_save(path, toy.battle(), None)
    assert read_save(save, toy.RULESETS).battle.answers == 20


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_a_link_is_written_through_and_a_pipe_is_left_alone(save, tmp_path):
    (tmp_path / "link").symlink_to(save)
    write_save(tmp_path / "link", toy.battle(), None)
    assert read_save(save, toy.RULESETS).battle.answers == 0
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ContentError, match="not an ordinary file"):
        write_save(tmp_path / "pipe", toy.battle(), None)


def test_saves_are_listed_newest_first_with_the_damaged_ones():
    assert list_saves() == []
    write_save(saves_dir() / "begun", toy.play(toy.battle(), 2), None)
    write_save(saves_dir() / "over", toy.play(toy.battle()), None)
    (saves_dir() / "broken").write_text('{"format": "tit')
    for moment, name in enumerate(["over", "broken", "begun"], start=1):
        os.utime(saves_dir() / name, (moment * 10**6,) * 2)
    begun, broken, over = list_saves()
    assert (begun.title, begun.round, begun.finished) == ("Scrap at the Café", 1, False)
    assert (broken.title, over.finished) == ("broken", True)
