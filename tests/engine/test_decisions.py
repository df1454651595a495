import math

import pytest

from game.engine.answers import Pick, Picks, Route, Shares, Spot
from game.engine.decisions import Allocate, Choose, Dial, Option, Path, Place, Refusal, Select

NO = Refusal("toy.fire", "Out of range.")
A, B, GREY, DONE = Option("a", "A"), Option("b", "B"), Option("grey", "Grey", refusal=NO), Option("done", "Done")


def choose(*options, **more):
    return Choose(0, "Choose", options, rule="toy.turns", **more)


def select(least, most, *options, **more):
    return Select(0, "Select", options, least, most, rule="toy.turns", **more)


def allocate(total, **caps):
    return Allocate(0, "Allocate", (A, B, GREY), total, caps, rule="toy.turns")


@pytest.mark.parametrize(
    ("decision", "only"),
    [
        (choose(A, GREY), Pick("a")),
        (choose(GREY, exits=[DONE]), Pick("done")),
        (choose(A, B), None),
        (choose(A, exits=[DONE]), None),
        (select(2, 2, A, B, GREY), Picks(("a", "b"))),
        (select(0, 1, GREY), Picks(())),
        (select(0, 1, A), None),
        (select(1, 1, A, exits=[DONE]), None),
        (allocate(3, a=1, b=2), Shares({"a": 1, "b": 2})),
        (allocate(2, a=0), Shares({"b": 2})),
        (allocate(0), Shares({})),
        (allocate(2, a=1, b=2), None),
    ],
)
def test_a_decision_is_forced_only_when_exactly_one_answer_is_legal(decision, only):
    assert decision.forced() == only
    assert decision.candidates()
    assert not any(map(decision.check, decision.candidates()))


@pytest.mark.parametrize(
    ("decision", "answer", "text"),
    [
        (choose(A, GREY), Pick("grey"), "Out of range"),
        (choose(A), Pick("z"), "not on offer"),
        (choose(A), Picks(("a",)), "takes a Pick"),
        (select(1, 2, A, B), Picks(()), "1 to 2"),
        (select(1, 2, A, B), Picks(("a", "a")), "only once"),
        (select(1, 2, A, GREY), Picks(("grey",)), "Out of range"),
        (select(1, 2, A, B), Pick("a"), "not on offer"),
        (allocate(2), Shares({"a": 1}), "add up to 2"),
        (allocate(2, a=1), Shares({"a": 2}), "from 0 to 1"),
        (allocate(2), Shares({"a": -1, "b": 3}), "from 0 to 2"),
        (allocate(2), Shares({"grey": 2}), "Out of range"),
        (Place(0, "", rule=""), Spot((math.nan, 1)), "ordinary numbers"),
        (Path(0, "", rule=""), Route(((1, 1),), facing=math.inf), "ordinary numbers"),
        (Path(0, "", rule=""), Route(nudges={"a": (1e9, 0)}), "ordinary numbers"),
        (Place(0, "", rule=""), Spot(settings={"gun": "a"}), "no setting called 'gun'"),
        (Place(0, "", rule="", dials=[Dial("gun", "", (A, GREY))]), Spot(settings={"gun": "grey"}), "Out of range"),
    ],
)
def test_a_refusal_says_why(decision, answer, text):
    assert text in decision.check(answer).text


def test_a_dial_defaults_to_its_first_open_option():
    decision = Place(0, "", rule="", dials=[Dial("gun", "Gun", (GREY, A, B))])
    assert (decision.setting({}, "gun"), decision.setting({"gun": "b"}, "gun")) == ("a", "b")
