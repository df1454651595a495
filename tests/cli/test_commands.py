import json
import struct
import subprocess
import sys
from types import SimpleNamespace

import pytest

from game.cli.arguments import profile_from
from game.cli.main import main
from game.saves import write_save
from tests import toy

pytestmark = pytest.mark.usefixtures("with_toy")
GAME_KEYS = {"seed", "finished", "winner", "rounds", "decisions", "seconds", "slowest_decision_s", "errors", "digest"}


@pytest.fixture
def titanfield(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return json.loads(printed.out) if "--json" in arguments and status != 2 else printed

    return run


@pytest.fixture
def opened(monkeypatch):
    calls = []
    monkeypatch.setitem(sys.modules, "game.ui.app", SimpleNamespace(run=lambda *given: calls.append(given)))
    return calls


def test_no_command_opens_the_menu(titanfield, opened):
    titanfield()
    assert opened == [(None, None)]


def test_play_opens_the_battle_with_its_seed_and_players(titanfield, opened):
    write_save("mine", toy.play(toy.battle(3), 5), ("random", "human"))
    titanfield("play", "toy-scrap", "--seed", 9)
    titanfield("play", "mine")
    assert "--seed is not used" in titanfield("play", "mine", "--players", "human,human", "--seed", 4).err
    assert [(game.battle.seed, game.battle.answers, players) for game, players in opened] == [
        (9, 0, ("human", "normal")),
        (3, 5, ("random", "human")),
        (3, 5, ("human", "human")),
    ]


def test_list(titanfield):
    row = {"id": "toy-scrap", "ruleset": "toy", "title": "Scrap at the Café", "models": 4}
    assert row in titanfield("list", "--json")
    assert "Scrap at the Café" in titanfield("list").out


def test_rules(titanfield):
    text = "A shield stops one hit and falls."
    entry = {"id": "toy.shields", "title": "Shields", "text": text, "origin": "original"}
    assert entry in titanfield("rules", "--json")
    assert titanfield("rules", "toy.shields", "--json") == [entry]
    assert [rule["id"] for rule in titanfield("rules", "toy.m", "--json")] == ["toy.move", "toy.mend"]
    assert text in titanfield("rules", "toy.shields").out
    assert "toy.shields" in titanfield("rules").out


def test_check_knows_each_kind_of_file(titanfield):
    write_save("mine.toml", toy.play(toy.battle(), 5), None)
    assert "good toy scenario" in titanfield("check", toy.SCENARIO).out
    assert "good toy scenario" in titanfield("check", "toy-scrap").out
    assert "good save" in titanfield("check", "mine.toml").out
    assert "good rulebook" in titanfield("check", toy.FOLDER / "assets/rulebook/toy.toml").out
    assert "good profiles for toy" in titanfield("check", toy.FOLDER / "assets/toy/robots.toml").out


def test_check_finds_the_rule_set_of_a_stray_file_of_profiles(titanfield, tmp_path):
    robots = (toy.FOLDER / "assets/toy/robots.toml").read_text()
    (tmp_path / "mine.toml").write_text(robots.replace("hull = 8", "hull = 0"))
    assert "mine.toml, line 20, robots.brute.hull" in titanfield("check", "mine.toml", status=2).err


@pytest.mark.parametrize("source", ["toy-scrap", "titans-host"])
def test_render_draws_each_overlay_at_the_size_asked(titanfield, tmp_path, source):
    titanfield("simulate", source, "--players", "baseline,baseline", "--stop-after", 12, "--save", "mine")
    pictures = set()
    for overlay in ([], ["--overlay", "arcs"], ["--overlay", "threat"], ["--overlay", "coverage"]):
        assert titanfield("render", "mine", "-o", "board.png", "--size", "480x300", *overlay).out == ""
        pictures.add((tmp_path / "board.png").read_bytes())
    assert len(pictures) == 4
    assert {(png[1:4], struct.unpack(">II", png[16:24])) for png in pictures} == {(b"PNG", (480, 300))}


def test_simulate_gives_game_i_the_seed_s_plus_i(titanfield):
    report = titanfield("simulate", "toy-scrap", "--games", 3, "--seed", 7, "--jobs", 1, "--json")
    assert [game["seed"] for game in report["games"]] == [7, 8, 9]
    assert all(game.keys() >= GAME_KEYS and game["finished"] for game in report["games"])
    assert report["games"][1]["digest"] == toy.play(toy.battle(8)).digest()
    assert report["rules_fired"]["toy.victory"] == 3


def test_simulate_sums_up_for_people(titanfield):
    assert "Blue (Tinkers, normal) wins" in titanfield("simulate", "toy-scrap", "--games", 2, "--jobs", 1).out
    assert "unfinished" in titanfield("simulate", "toy-scrap", "--stop-after", 1).out


@pytest.mark.parametrize("stop", [0, 1, 17, 10_000])
def test_a_stopped_game_ends_as_an_unbroken_one(titanfield, stop):
    start = "simulate", "toy-scrap", "--seed", 5, "--players", "random,normal", "--json"
    unbroken = titanfield(*start)
    stopped = titanfield(*start, "--stop-after", stop, "--save", "part.json")["games"][0]
    assert stopped["decisions"] == min(stop, unbroken["games"][0]["decisions"])
    resumed = titanfield("simulate", "part.json", "--json")
    assert resumed["rules_fired"] == unbroken["rules_fired"]
    for key in GAME_KEYS - {"seconds", "slowest_decision_s"}:
        assert resumed["games"][0][key] == unbroken["games"][0][key]


def test_a_save_never_replaces_its_own_scenario(titanfield, tmp_path):
    (tmp_path / "mine.toml").write_bytes(toy.SCENARIO.read_bytes())
    assert "overwrite the scenario" in titanfield("simulate", "mine.toml", "--save", "./mine.toml", status=2).err
    assert (tmp_path / "mine.toml").read_bytes() == toy.SCENARIO.read_bytes()


def test_a_game_with_an_error_is_unfinished_and_exits_1(titanfield, monkeypatch):
    monkeypatch.setitem(toy.TOY.tactics, "normal", None)
    game = titanfield("simulate", "toy-scrap", "--json", status=1)["games"][0]
    assert (game["finished"], game["errors"]) == (False, 1)
    assert "seed 0, after 0 decisions: TypeError" in titanfield("simulate", "toy-scrap", status=1).err
    assert "Traceback" in titanfield("simulate", "toy-scrap", "--trace", status=1).err


def test_odds(titanfield):
    query = "odds", "toy", "--weapon", "shots=2", "--target", "brute"
    chances = {"0": 0.25, "1": 0.5, "2": 0.25}
    assert titanfield(*query, "--json") == {"exact": True, "distributions": {"shields_down": chances}}
    assert titanfield(*query, "--modifier", 1, "--json")["distributions"]["shields_down"]["2"] == pytest.approx(4 / 9)
    assert titanfield(*query).out.splitlines()[:2] == ["shields_down, mean 1.00", "   0   25.0%  ##########"]


def test_a_laser_that_hits_and_wounds_on_twos_leaves_a_reavers_shields_up_11_times_in_36(titanfield):
    weapon, target = "bs=4 strength=13 damage=30+5D6", "reaver void_shields=4"
    report = titanfield("odds", "titans", "--weapon", weapon, "--target", target, "--json")
    assert report["exact"]
    assert report["distributions"]["shields_down"]["0"] == pytest.approx(11 / 36)


@pytest.mark.parametrize("text", ["laser bs=4 damage=30+5D6", " Laser, BS = 4, damage=30 + 5D6 "])
def test_a_profile_is_an_id_and_then_pairs(text):
    assert profile_from(text, "--weapon") == {"id": "laser", "bs": "4", "damage": "30+5D6"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play toy-scrp", "did you mean 'toy-scrap'"),
        ("play toy-scrap --players human", "--players: expected two players"),
        ("play toy-scrap --players human,genius", "'genius' is not a player for toy; choose from human, random"),
        ("rules toy.sheilds --json", "did you mean 'toy.shields'"),
        ("check gone.toml", "gone.toml: cannot be read"),
        ("check .", "a folder"),
        ("render toy-scrap -o a.png --size big", "--size: expected WxH"),
        ("render toy-scrap -o a.png --size 99999x99999", "--size: expected WxH"),
        ("render toy-scrap -o a.png --overlay fog", "fog"),
        ("render toy-scrap -o mine.json", "must end in .png"),
        ("render toy-scrap -o mine.json/a.png --size 64x64", "cannot be written"),
        ("simulate toy-scrap --players human,normal", "'human' is not a bot"),
        ("simulate toy-scrap --games 0", "--games"),
        ("simulate toy-scrap --games 2 --save a.json", "one game only"),
        ("simulate toy-scrap --save mine.json/a.json --json", "cannot be written"),
        ("simulate mine.json --json", "mine.json, line 1: the save is cut off"),
        ("odds chess --weapon a --target b", "unknown rule set 'chess'"),
        ("odds toy --weapon shots= --target brute", "--weapon: expected key=value"),
        ("odds toy --weapon a=1,a=2 --target brute", "'a' is given twice"),
        ("odds toy --weapon shots=1 --target brut", "did you mean 'brute'"),
        ("fight", "fight"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_harms_nothing(titanfield, tmp_path, command, message):
    (tmp_path / "mine.json").write_text('{"format": "titanfield-save", "ver')
    printed = titanfield(*command.split(), status=2)
    assert (message in printed.err, printed.out) == (True, "")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.json"]


def test_commands_that_do_not_draw_never_import_pygame(pytestconfig):
    command = [sys.executable, "-X", "importtime", "-m", "game", "list", "--json"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True)
    assert "titans-duel" in [row["id"] for row in json.loads(done.stdout)]
    assert "pygame" not in done.stderr
