import multiprocessing
import os

from game import catalog
from game.lab import notebook
from game.lab.crews import Alone, Processes, played_by
from game.lab.jobs import Job
from game.lab.notebook import Notebook
from game.lab.timings import binned, percentile

RANDOM = ("random", "random")


def jobs(*seeds):
    setup = catalog.load_setup("titans-duel")
    return [Job(setup, RANDOM, seed, with_units=True) for seed in seeds]


def outcomes(played):
    return sorted((job.seed, it.seed, it.digest, it.rules_fired, it.units) for job, it in played)


class Fatal:
    """Ends the process that unpacks it."""

    def __reduce__(self):
        return os._exit, (9,)


def test_the_number_of_processes_changes_no_result():
    alone = outcomes(played_by(Alone(jobs(5, 6, 7))))
    assert alone == outcomes(played_by(Processes(jobs(5, 6, 7), 2)))
    assert [each[:2] for each in alone] == [(5, 5), (6, 6), (7, 7)]


def test_a_process_that_dies_costs_only_its_own_game():
    results = [result for _, result in played_by(Processes([Job(Fatal(), RANDOM, 1), *jobs(2)], 1))]
    assert [(it.seed, it.errors, it.finished) for it in results] == [(1, 1, False), (2, 0, True)]
    assert "died" in results[0].error


def test_closing_leaves_no_process():
    before = set(multiprocessing.active_children())
    crew = Processes(jobs(*range(50)), 2)
    crew.collect(5)
    crew.close()
    assert (crew.busy, set(multiprocessing.active_children())) == (False, before)


def test_a_notebook_resumes_but_never_across_a_change_of_code(tmp_path, monkeypatch):
    def times(*seeds):
        return {job.seed: result.seconds for job, result in Notebook(tmp_path).play(jobs(*seeds), 1)}

    monkeypatch.setattr(notebook, "code_digest", lambda ruleset: "before")
    first = times(1)
    assert times(1, 2)[1] == first[1]
    monkeypatch.setattr(notebook, "code_digest", lambda ruleset: "after")
    assert times(1)[1] != first[1]
    for file in tmp_path.glob("*.json"):
        file.write_text('{"seed": 1, "fini')
    assert times(1)[1] > 0


def test_the_code_digest_follows_only_what_can_change_a_game(tmp_path, monkeypatch):
    monkeypatch.setattr(notebook, "_PACKAGE", tmp_path)
    digests = []
    for name in ("engine/a.py", "ui/a.py", "rules/fleet/a.py", "rules/epic/a.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("pass")
        digests.append(notebook.code_digest("epic"))
    assert digests[0] == digests[1] == digests[2] != digests[3]


def test_a_percentile_pools_games_and_is_at_most_a_twentieth_high():
    games = binned([0.001] * 98), binned([0.2, 3])
    assert 0.2 <= percentile(games, 0.99) <= 0.21
    assert 3 <= percentile(games, 1) <= 3.15
    assert percentile([], 0.99) == 0
