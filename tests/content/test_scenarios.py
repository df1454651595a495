import codecs

import pytest

from game import catalog
from game.content.errors import ContentError
from tests import toy

TEXT = toy.SCENARIO.read_text(encoding="utf-8")
pytestmark = pytest.mark.usefixtures("with_toy")


def error_of(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(ContentError) as raised:
        catalog.open_battle(path)
    assert str(raised.value).startswith(str(path))
    return str(raised.value)


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("version = 1", "version = 2", "version: made by a newer Titanfield"),
        ("version = 1", 'version = "one"', "version: expected a format version"),
        ("titanfield-scenario", "other", "format: this is not a Titanfield scenario"),
        ('ruleset = "toy"', 'ruleset = "toys"', "ruleset: unknown rule set 'toys'; did you mean 'toy'?"),
        ("rounds = 4", "rounds = 0", "rounds: expected a whole number >= 1"),
        ("rounds = 4", 'rounds = "four"', "rounds: expected a whole number, got text"),
        ("rounds = 4", "rounds = ", "not valid TOML"),
        ("width = 48", "width = nan", "table.width: expected an ordinary number"),
        ("width = 48", "width = 48,5", "not valid TOML"),
        ("depth = 36", "dpeth = 36", "table.dpeth: unknown key 'dpeth'; did you mean 'depth'?"),
        ("depth = 36", 'theme = "dessert"\ndepth = 36', "table.theme: unknown value 'dessert'; did you mean 'desert'?"),
        ('kind = "bunker"', 'kind = "Bunkers"', "terrain[1].kind: unknown terrain 'bunkers'; did you mean 'bunker'?"),
        ("at = [24, 29]", "at = [24]", "terrain[1].at: expected a list of length 2"),
        ("at = [24, 18]", "at = [49, 18]", "objectives[0].at: this objective is off the 48 by 36 table"),
        ("zone = [36, 0, 48, 36]", "zone = [48, 0, 36, 36]", "armies[1].zone: a zone is [left, top, right, bottom]"),
        ("zone = [36, 0, 48, 36]", "zone = [36, 0, 50, 36]", "armies[1].zone: a zone is"),
        ('"scout", name', '"scuot", name', "armies[0].units[1].profile: unknown robot 'scuot'; did you mean 'scout'?"),
        ('name = "Rivet"', 'nmae = "Rivet"', "armies[1].units[1].nmae: unknown key 'nmae'; did you mean 'name'?"),
        ('name = "Rivet"', "name = \u2018Rivet\u2019", "must be straight, not curly"),
        ("rounds = 4", "options.small-gaem = true\nrounds = 4", "did you mean 'small-game'?"),
        ("rounds = 4", "options.small-game = 1\nrounds = 4", "options.small-game: expected true or false"),
    ],
)
def test_a_mistake_is_placed_on_its_line(tmp_path, good, bad, message):
    line = TEXT[: TEXT.index(good)].count("\n") + 1
    error = error_of(tmp_path / "mine.toml", TEXT.replace(good, bad))
    assert message in error
    assert f"line {line}," in error or f"line {line}:" in error


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("rounds = 4", "", "missing key `rounds`"),
        ('ruleset = "toy"', "", "missing key `ruleset`"),
        ("radius = 2.5", "", "terrain[1]: terrain needs exactly one of"),
        ("at = [24, 29]", "at = [240, 29]", "terrain[1]: this terrain is wholly off"),
        ("at = [24, 29]\nradius = 2.5", "outline = [[0, 0], [4, 4], [4, 0], [0, 4]]", "must not cross itself"),
    ],
)
def test_a_mistake_in_a_whole_table_names_the_table(tmp_path, good, bad, message):
    assert message in error_of(tmp_path / "mine.toml", TEXT.replace(good, bad))


def test_several_problems_are_reported_together(tmp_path):
    error = error_of(tmp_path / "mine.toml", TEXT.replace('"brute"', '"brut"'))
    assert ["armies[0]" in line for line in error.splitlines()] == [True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (codecs.BOM_UTF8 + b" \r\n", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"Dear diary,", "not valid TOML"),
        (b"[project]\nname = 'x'", "not a Titanfield scenario"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
    ],
    ids=["empty", "blank", "picture", "prose", "other", "deep"],
)
def test_a_foreign_file_is_refused(tmp_path, content, message):
    assert message in error_of(tmp_path / "mine.toml", content)


def test_a_scenario_cut_off_anywhere_is_refused_or_is_a_smaller_one(tmp_path):
    for length in range(0, TEXT.index('name = "Mangle"') + 12, 13):
        error_of(tmp_path / "mine.toml", TEXT[:length])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_editors_encoding_reads_alike_whatever_the_files_name(tmp_path, encoding, line_end):
    (tmp_path / "mine.json").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    setup = catalog.load_setup(tmp_path / "mine.json")
    assert setup.scenario.title == "Scrap at the Café"
    assert setup == toy.setup()


def test_a_missing_source_gets_a_suggestion_or_the_systems_reason(tmp_path):
    with pytest.raises(ContentError, match="did you mean 'toy-scrap'"):
        catalog.open_battle("toy-scrapp")
    with pytest.raises(ContentError, match=r"gone\.toml: cannot be read: no such file"):
        catalog.open_battle(tmp_path / "gone.toml")
    with pytest.raises(ContentError, match="a folder, not a file"):
        catalog.open_battle(tmp_path)


def test_every_shipped_scenario_opens_by_its_id():
    setups = catalog.shipped()
    assert toy.setup() in setups
    assert [catalog.load_setup(setup.scenario.id) for setup in setups] == setups


def test_options_are_checked_again():
    setup = toy.setup()
    assert catalog.with_options(setup, {"small-game": False}).scenario.options == {"small-game": False}
    assert setup.scenario.options == {}
    with pytest.raises(ContentError, match=r"one robot a side \[toy.elite\]"):
        catalog.with_options(setup, {"small-game": True})
    with pytest.raises(ContentError, match="unknown option 'fog'"):
        catalog.with_options(setup, {"fog": True})


def test_the_manuals_scenario_can_be_played(pytestconfig, tmp_path):
    manual = (pytestconfig.rootpath / "docs" / "files.md").read_text(encoding="utf-8")
    (tmp_path / "mine.toml").write_text(manual.split("```toml")[1].split("```")[0])
    assert toy.play(catalog.open_battle(tmp_path / "mine.toml", seed=1).battle).outcome
