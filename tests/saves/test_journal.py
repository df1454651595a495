import os

import pytest

from game.content.errors import ContentError
from game.saves import Autosave, autosaves, latest_autosave, read_save
from game.saves.journal import JOURNALS_KEPT, autosaves_dir
from tests import toy


def journal_of(battle, answers, written_at=None):
    autosave = Autosave(battle, ("human", "normal"))
    autosave.update()
    for _ in range(answers):
        toy.play(battle, 1)
        autosave.update()
    if written_at:
        os.utime(autosave.path, (written_at * 10**6,) * 2)
    return autosave


def resumed(autosave):
    return read_save(autosave.path, toy.RULESETS).battle


def test_the_journal_only_grows_and_follows_answers_undos_and_rewinds():
    battle = toy.battle()
    autosave = journal_of(battle, 3)
    steps = [lambda: battle.undo(0), *[lambda: toy.play(battle, 1)] * 30]
    steps += [lambda: battle.rewind(battle.history.moments()[5]), lambda: toy.play(battle)]
    for step in steps:
        before = autosave.path.read_bytes()
        step()
        autosave.update()
        assert autosave.path.read_bytes().startswith(before)
        assert resumed(autosave).history == battle.history
    assert battle.history.rewinds == 1


def test_an_answer_that_was_replaced_between_updates_is_followed():
    battle = toy.battle()
    autosave = journal_of(battle, 1)
    taken = battle.history.tape[0].answer
    battle.undo(0)
    battle.answer(next(answer for answer in battle.decision.candidates() if answer != taken))
    autosave.update()
    assert resumed(autosave).history == battle.history


def test_an_update_with_nothing_new_writes_nothing():
    autosave = journal_of(toy.battle(), 2)
    before = autosave.path.read_bytes()
    autosave.update()
    assert autosave.path.read_bytes() == before


@pytest.mark.parametrize("tail", [b"", bytes(300)], ids=["cut", "zeroed"])
@pytest.mark.parametrize("lost", [2, 40, 200])
def test_a_torn_last_line_loses_only_its_own_answer(lost, tail):
    autosave = journal_of(toy.battle(), 10)
    autosave.path.write_bytes(autosave.path.read_bytes()[:-lost] + tail)
    assert resumed(autosave).digest() == toy.play(toy.battle(), 9).digest()
    assert latest_autosave().title == "Scrap at the Café"


@pytest.mark.parametrize("instead", [[b"{}"], []], ids=["damaged", "missing"])
def test_a_bad_line_in_the_middle_is_reported(instead):
    autosave = journal_of(toy.battle(), 10)
    lines = autosave.path.read_bytes().split(b"\n")
    autosave.path.write_bytes(b"\n".join([*lines[:4], *instead, *lines[5:]]))
    with pytest.raises(ContentError, match="line 5: the autosave is damaged"):
        resumed(autosave)


def test_two_copies_of_one_battle_do_not_clash():
    one, other = journal_of(toy.battle(), 3), journal_of(toy.battle(), 6)
    toy.play(one.battle, 1)
    one.update()
    assert (resumed(one).answers, resumed(other).answers) == (4, 6)


def test_the_latest_unfinished_battle_is_offered():
    assert latest_autosave() is None
    journal_of(toy.battle(1), 3, written_at=1)
    wanted = journal_of(toy.battle(2), 3, written_at=2)
    journal_of(toy.play(toy.battle(3)), 0, written_at=3)
    assert (latest_autosave().path, latest_autosave().round) == (wanted.path, 1)


def test_a_battle_that_was_resumed_and_finished_is_not_offered_again():
    first_sitting = journal_of(toy.battle(), 3, written_at=1)
    journal_of(toy.play(resumed(first_sitting)), 0, written_at=2)
    assert latest_autosave() is None


def test_each_battle_is_listed_once_and_one_played_on_from_earlier_is_another():
    first_sitting = journal_of(toy.battle(), 3, written_at=1)
    ending = journal_of(toy.play(resumed(first_sitting)), 0, written_at=2)
    again = resumed(ending)
    again.rewind(again.history.moments()[2])
    branch = journal_of(again, 1, written_at=3)
    assert [(save.path, save.finished) for save in autosaves()] == [(branch.path, False), (ending.path, True)]


def test_old_journals_are_pruned_and_a_running_one_comes_back_whole():
    oldest, *_ = [journal_of(toy.battle(seed), 1, written_at=seed + 1) for seed in range(JOURNALS_KEPT + 1)]
    assert len(list(autosaves_dir().iterdir())) == JOURNALS_KEPT
    assert not oldest.path.exists()
    toy.play(oldest.battle, 1)
    oldest.update()
    assert resumed(oldest).answers == 2


def test_a_busy_copy_of_the_game_never_prunes_the_journal_of_one_that_waits():
    waiting = journal_of(toy.battle(), 3)
    for seed in range(JOURNALS_KEPT + 1):
        journal_of(toy.battle(seed), 0)
    assert resumed(waiting).answers == 3


def test_after_disk_trouble_the_journal_catches_up(home):
    home.write_text("a file where the folder should be")
    autosave = Autosave(toy.play(toy.battle(), 5), None)
    with pytest.raises(ContentError, match="cannot be written"):
        autosave.update()
    assert latest_autosave() is None
    home.unlink()
    autosave.update()
    assert resumed(autosave).answers == 5
