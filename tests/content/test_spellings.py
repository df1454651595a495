"""Files as people type them give the same result as clean ones."""

import re
import unicodedata

import pytest

from game import catalog
from game.content.errors import ContentError
from game.content.formats.documents import Document
from game.content.formats.fields import plain
from game.content.formats.lengths import length_from
from game.content.paths import maps_dir
from game.content.profiles import load_profiles, shipped_profiles
from game.content.spelling import respelt
from tests.content.damage import at
from tests.content.test_versions import SAMPLES

CLEAN = """format = "titanfield-scenario"
version = 1
id = "café"
ruleset = "titans"
title = "Mêlée at 24\\", 2d6"  # a 24" comment, = 2d6
rounds = 6
table = { width = 72, depth = 48, theme = "desert" }
terrain = [{ kind = "building", at = [36, 24], size = [24, 1.5], facing = 90 }]
options.deploy = true
mission.top_class = 5

[[armies]]
name = "A"
zone = [0, 0, 24, 48]
units = [
    { profile = "reaver", name = "R", class = "4a", at = [12, 24], weapons = { left-arm = "épée" } },
    { profile = "land-raider", name = "Été", at = [5, 5] },
    { profile = "marines", name = "M", aboard = "Été" },
]

[[armies]]
name = "B"
zone = [48, 0, 72, 48]
units = [{ profile = "reaver", name = "S", at = [60, 24] }]

[profiles.weapons."épée"]
name = "Épée"
ranges = [12, 24]
damage = "2D6+1"
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return catalog.load(tmp_path / "mine.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding(read, encoding):
    assert read(CLEAN.replace("\n", "\r\n"), encoding) == read(CLEAN)


def test_accents_composed_or_not(read):
    assert read(unicodedata.normalize("NFD", CLEAN)) == read(CLEAN)


@pytest.mark.parametrize(
    "length",
    ['24"', "24in", "24 IN", "24\u201d", "24''", "2ft", "2'", "60.96cm", '"24""', "'24\"'", '"24"', '"60,96 cm"'],
)
def test_any_spelling_of_a_length(read, length):
    assert read(re.sub(r"(?<=[ \[])24(?=[,\]])", length, CLEAN)) == read(CLEAN)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"2D6+1"', "2d6 + 1"),
        ("1.5]", '1½"]'),
        ("facing = 90", "Facing = 90°"),
        ("top_class", '"Top Class"'),
        ("deploy = true", "Deploy = True"),
        ('aboard = "Été"', 'aboard = "ÉTÉ"'),
        ("format =", "Format ="),
        ("format = ", "```toml\nformat\u00a0=\u00a0"),
        ("version = 1", 'version = "1"'),
        ("Mêlée at", "Mêlée\u00a0at"),
        ('"desert"', "\u201cdesert\u201d"),
        ("titans", "\uff54itans"),
        ("rounds = 6", 'rounds = "6"'),
        *((it, it.upper()) for it in ("titanfield-scenario", "titans", "café", "desert", "building", "reaver", "4a")),
        *((it, it.upper()) for it in ("left-arm", '= "épée"', '."épée"', "[armies]", "profiles.weapons")),
    ],
)
def test_any_letter_case_or_habit(read, clean, typed):
    assert read(CLEAN.replace(clean, typed)) == read(CLEAN)


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("width = 72", 'width = "1,200"', "line 7, table.width: '1,200' is ambiguous: write 1200 or 1.200"),
        ("width = 72", "width = 72 furlongs", "line 7, table.width: '72 furlongs' is not a length such as"),
        ("width = 72", "Width = 72, width = 60", "line 7, table.width: 'width' is given twice"),
        ("rounds = 6", 'rounds = 6"', "line 6, rounds: expected a whole number, got text"),
        ("rounds = 6", "rounds = 2024-01-01", "line 6, rounds: no key takes a date"),
        ('"desert"', "desert", "line 7: not valid TOML: invalid value; text needs quotes"),
        ('name = "S"', 'Name = "S", BS = 24"', "line 24, armies[1].units[0].bs: expected a whole number"),
        ('"2D6+1"', '"2D"', "line 29, profiles.weapons.épée.damage: '2D' is not a dice expression"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_placed(read, clean, typed, message):
    with pytest.raises(ContentError, match=re.escape(f"mine.toml, {message}")):
        read(CLEAN.replace(clean, typed))


@pytest.mark.parametrize(
    ("ruleset", "fields"),
    [
        ("titans", "weapons.lasgun.blast titans.reaver.knee titans.reaver.speeds.combat titans.reaver.width"),
        ("titans", "squads.marines.move squads.marines.height vehicles.bike.length"),
        ("epic", "weapons.heavy-bolter.range units.warlord.speed units.warlord.width units.warlord.height"),
        ("siege", " ".join(f"weapons.boltgun.{key}" for key in ("range", "minimum", "blast", "dead_ground"))),
        ("siege", "models.rhino.width models.rhino.length models.rhino.height"),
        ("fleet", "ships.murder.speed"),
    ],
)
def test_lengths_in_profiles_take_the_rule_sets_unit(house, ruleset, fields):
    typed, expected = ('5"', 12.7) if ruleset == "epic" else ("12.7cm", 5)
    house("mine", ruleset, "\n".join(f"{field} = {typed}" for field in fields.split()))
    book = plain(load_profiles(catalog.rulesets()[ruleset]))
    assert {at(book, field.split(".")) for field in fields.split()} == {expected}


def test_lengths_keep_their_sign_and_fraction():
    assert [length_from(text, "in") for text in ("-2.54cm", "¾", ".5 in.", "254 mm")] == [-1, 0.75, 0.5, 10]


@pytest.mark.parametrize("ruleset", catalog.rulesets().values(), ids=catalog.rulesets())
def test_the_shipped_profiles_are_spelt_cleanly_and_name_real_art_and_rules(ruleset):
    book = plain(shipped_profiles(ruleset))
    assert respelt(book, ruleset.profiles_schema, ruleset.length_unit, lambda *fault: AssertionError(fault)) == book


def test_every_unit_of_a_long_file_is_found_on_its_line():
    document = Document(maps_dir() / "siege-fortress.toml")
    lines = document.text.split("\n")
    for side, army in enumerate(document.data["armies"]):
        for number, unit in enumerate(army["units"]):
            assert unit["name"] in lines[document.blame(("armies", side, "units", number, "name"), "").line - 1]


@pytest.mark.parametrize(
    ("clean", "typed", "advice"),
    [("rounds =", "turns =", "did you mean 'rounds'"), ('"4b"', "4B", "class = 4B")],
)
def test_a_slip_is_shown_where_it_is_with_the_word_that_was_meant(command, tmp_path, clean, typed, advice):
    path = tmp_path / "typed.toml"
    path.write_text((SAMPLES / "scenario-1.toml").read_text().replace(clean, typed))
    assert advice in command("check", path, status=2).err
