import pytest

from game.content.errors import ContentError
from game.content.paths import user_dir
from game.content.profiles import read_profiles
from game.content.rulebook import Rule, read_rulebook, rulebook
from tests import toy

ROBOTS = (toy.FOLDER / "assets" / "toy" / "robots.toml").read_text()
MORE = ROBOTS.replace("scout", "spy").replace("brute", "bully")
RULE = 'format = "titanfield-rulebook"\nversion = 1\n["a.b"]\ntitle = "T"\ntext = "X"\norigin = "base"\n'


def folder_of(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text)
    return folder


def test_profile_files_merge_table_by_table(tmp_path):
    profiles = read_profiles(folder_of(tmp_path, a=ROBOTS, b=MORE), toy.TOY)
    assert list(profiles.robots) == ["scout", "brute", "spy", "bully"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (ROBOTS, "b.toml, line 4, robots.scout: already defined in a.toml"),
        (MORE.replace("hull = 8", "hull = 0"), "b.toml, line 20, robots.bully.hull: expected a whole number >= 1"),
        (
            MORE.replace("hull = 8", "hul = 8"),
            "b.toml, line 20, robots.bully.hul: unknown key 'hul'; did you mean",
        ),
        (MORE.replace("hull = 8", ""), "b.toml, line 14, robots.bully: missing key `hull`"),
        (MORE.replace("version = 1", "version = 9"), "b.toml, line 2, version: made by a newer Titanfield"),
    ],
    ids=["twice", "range", "misspelt", "missing", "newer"],
)
def test_a_bad_profile_is_traced_to_its_own_file(tmp_path, second, message):
    with pytest.raises(ContentError) as raised:
        read_profiles(folder_of(tmp_path, a=ROBOTS, b=second), toy.TOY)
    assert message in str(raised.value)


def test_missing_profiles_are_an_error(tmp_path):
    with pytest.raises(ContentError, match="no profiles for 'toy'"):
        read_profiles(tmp_path, toy.TOY)


def test_a_rulebook_entry_takes_its_id_from_its_table(tmp_path):
    assert read_rulebook(folder_of(tmp_path, a=RULE)) == {"a.b": Rule("a.b", "T", "X", "base")}


@pytest.mark.parametrize(
    ("second", "message"), [(RULE, "already has this id"), (RULE.replace("base", "bass"), "did you mean 'base'")]
)
def test_a_bad_rulebook_entry_is_refused(tmp_path, second, message):
    with pytest.raises(ContentError, match=f"b.toml.*{message}"):
        read_rulebook(folder_of(tmp_path, a=RULE, b=second))


def test_the_engines_own_rules_are_in_the_rulebook():
    assert {"game.answers", "game.undo", "game.rewind", "game.skip"} <= rulebook().keys()


def test_the_user_folder_can_be_moved(home, monkeypatch):
    assert user_dir() == home
    monkeypatch.delenv("TITANFIELD_HOME")
    assert user_dir().name == "titanfield"
