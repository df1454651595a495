"""The decisions that cost a player most, by the best bot's reckoning."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from game.debrief.retracing import checkpoints
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.components import Clock
from game.engine.history import Answered
from game.engine.world import World
from game.geometry.plane import Point
from game.practice.advice import Advice, advise, difference, put_in_words, way_of
from game.slices import Sliced

MOST_MISTAKES = 3
_LEAST_COST = 1  # army points


class Mistake(Struct, frozen=True):
    moment: int  # its place on the tape
    side: int
    when: str
    played: str
    better: Advice
    cost: float  # army points
    world: World
    ways: tuple[tuple[Point, ...], tuple[Point, ...]]  # of what was played, and of what was better


class Critic:
    """`mistakes`, costliest first, and `progress` grow as `review` runs."""

    def __init__(self, battle: Battle, sides: Collection[int]) -> None:
        self.battle = battle
        self.sides = sides
        self.mistakes: list[Mistake] = []
        self.progress = 0.0

    def review(self) -> Sliced[None]:
        for point in checkpoints(self.battle):
            for index, entry in enumerate(point.entries):
                if isinstance(entry, Answered) and entry.player in self.sides:
                    yield from self._judge(point.replayed(index), point.mark.tape + index, entry)
            self.progress = point.mark.tape / max(1, len(self.battle.history.tape))
            yield
        self.progress = 1

    def _judge(self, position: Battle, moment: int, entry: Answered) -> Sliced[None]:
        decision = position.decision
        # A battle that was saved under older rules may hold answers that today's would not reach or allow.
        if position.notice or decision is None or decision.player != entry.player or decision.check(entry.answer):
            return
        better = yield from advise(position)
        cost = yield from _cost(position, entry.answer, better.answer)
        if cost >= _LEAST_COST:
            clock = position.world.the(Clock)
            phase = position.ruleset.turns.phase(clock).title
            when = f"Turn {clock.round}, {phase.lower()}" if clock.round else phase
            played = put_in_words(position.world, decision, entry.answer)
            if played == better.words and (
                but := difference(entry.answer, better.answer, position.ruleset.length_unit)
            ):
                better = replace(better, words=f"{played}, but {but}")
            world = position.world
            ways = way_of(world, decision, entry.answer), way_of(world, decision, better.answer)
            found = [*self.mistakes, Mistake(moment, entry.player, when, played, better, cost, world, ways)]
            self.mistakes = sorted(found, key=lambda mistake: -mistake.cost)[:MOST_MISTAKES]


def _cost(position: Battle, played: Answer, better: Answer) -> Sliced[float]:
    assert position.decision is not None
    if played == better:
        return 0
    got = yield from position.ruleset.appraise(position.world, position.decision, played)
    if got is None:
        return 0
    best = yield from position.ruleset.appraise(position.world, position.decision, better)
    return 0 if best is None else best - got
