import re

import pytest

from game import api

pytestmark = pytest.mark.usefixtures("with_toy")


def test_the_manuals_example_runs(pytestconfig, tmp_path, monkeypatch):
    manual = (pytestconfig.rootpath / "docs" / "commands.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(example, names)
    assert names["battle"].decision is None
    assert api.load("duel.json").log() == names["battle"].log()
    assert [name for name in api.__all__ if f"`{name}" not in manual] == []


def test_a_script_meets_all_five_kinds_of_decision():
    assert "toy-scrap" in api.scenarios()
    battle, kinds = api.load("toy-scrap", seed=1), set()
    assert (battle.round, battle.winner) == (0, None)
    while decision := battle.decision:
        kinds.add(decision.kind)
        assert decision.check(decision.candidates()[0]) is None
        battle.answer(battle.bot_answer())
    assert kinds == {"choose", "select", "allocate", "place", "path"}
    assert battle.log()[-1][0] == "toy.victory"
    with pytest.raises(api.RefusedError):
        battle.bot_answer()


@pytest.mark.parametrize(("answer", "why"), [(api.Spot((30, 5)), "wholly in its zone"), (api.Spot("x"), "well-formed")])
def test_check_and_answer_refuse_alike(answer, why):
    battle = api.load("toy-scrap")
    assert why in battle.decision.check(answer)
    with pytest.raises(api.RefusedError, match=why):
        battle.answer(answer)


def test_bad_names_raise_content_error():
    with pytest.raises(api.ContentError, match="unknown scenario"):
        api.load("nowhere")
    with pytest.raises(api.ContentError, match="not a bot"):
        api.load("toy-scrap").bot_answer("genius")
