"""Titanfield from Python. The names in `__all__` are public and stay as they are; every other module is internal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from game import catalog
from game.bots.players import decide
from game.content.errors import ContentError
from game.engine import components, decisions
from game.engine.answers import Answer, Pick, Picks, Route, Shares, Spot
from game.engine.battle import RefusedError, well_formed
from game.engine.components import Clock, Score
from game.engine.setup import SIDES
from game.engine.world import World
from game.geometry.plane import Point
from game.lab.simulation import Watch
from game.saves import write_save

__all__ = [
    "Answer",
    "Area",
    "Battle",
    "ContentError",
    "Decision",
    "Outcome",
    "Pick",
    "Picks",
    "Piece",
    "Player",
    "RefusedError",
    "Result",
    "Route",
    "Shares",
    "Spot",
    "Unit",
    "load",
    "scenarios",
    "simulate",
]

_KINDS = {Pick: "choose", Picks: "select", Shares: "allocate", Spot: "place", Route: "path"}

Player = str | Callable[["Battle"], Answer]  # a built-in bot's level, or a function that answers `battle.decision`


@dataclass(frozen=True)
class Piece:
    """A model on the table. A facing of 0 is along x, and 90 is along y."""

    id: str
    at: Point
    facing: float


@dataclass(frozen=True)
class Unit:
    """`strength` runs from 1 down to 0. One that is dead, carried or in reserve has no `pieces`."""

    id: str
    side: int
    name: str
    points: int
    strength: float
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class Area:
    """Terrain of some `kind`, or an "objective", which may have a `holder`."""

    kind: str
    name: str
    at: Point
    outline: tuple[Point, ...]
    holder: int | None = None


@dataclass(frozen=True)
class Outcome:
    """`harm` is "none", "shield", "damage" or "kill". The label's wording may change."""

    label: str
    chance: float
    harm: str


@dataclass(frozen=True)
class Result:
    seed: int
    winner: int | None
    rounds: int


def scenarios() -> list[str]:
    """The shipped scenarios' ids."""
    return [setup.scenario.id for setup in catalog.shipped()]


def load(source: str | Path, seed: int | None = None) -> "Battle":
    """Start a shipped scenario or a scenario file, or resume a save, which keeps its own seed. Raises ContentError."""
    return Battle(catalog.open_battle(source, seed))


def simulate(source: str | Path, players: Sequence[Player], games: int = 1, seed: int = 0) -> list[Result]:
    """Whole games, one after another, with Blue's player first. Game i uses `seed + i`; a save starts afresh."""
    setup = catalog.load_setup(source)
    return [Battle(catalog.begun(setup, each, source)).play(players) for each in range(seed, seed + games)]


class Decision:
    """What the battle is waiting for. It is good until it has been answered."""

    def __init__(self, decision: decisions.Decision[Answer], world: World) -> None:
        self._decision = decision
        self.player: int = decision.player
        self.prompt: str = decision.prompt
        self.kind: str = _KINDS[decision.answer_type]
        self.subject: str | None = components.roster_group(world, decision.subject) or None
        self.options: dict[str, str] = _open((*getattr(decision, "options", ()), *decision.exits))
        self.settings: dict[str, dict[str, str]] = {dial.id: _open(dial.options) for dial in decision.dials}

    def candidates(self) -> list[Answer]:
        """Some legal answers, always at least one."""
        return self._decision.candidates()

    def check(self, answer: Answer) -> str | None:
        """Why the answer would be refused, or None if it is legal."""
        try:
            refusal = self._decision.check(well_formed(answer))
        except RefusedError as error:
            return str(error)
        return str(RefusedError(refusal)) if refusal else None

    def toward(self, goal: Point | Piece, settings: Mapping[str, str] | None = None) -> Answer | None:
        """The legal answer that a click there would give, such as a route round obstacles or a shot. None if none."""
        decision, dials = self._decision, dict(settings or {})
        (x, y), piece = (goal.at, goal.id) if isinstance(goal, Piece) else (goal, None)
        for dial, option in dials.items():
            if option not in self.settings.get(dial, ()):
                return None
        answer: Answer | None = None
        if isinstance(decision, decisions.Path):
            answer = decision.plot([(x, y)], None, dials)
        elif isinstance(decision, decisions.Place):
            answer = decision.aim((x, y), piece, None, dials)
        elif isinstance(decision, decisions.Choose):
            answer = next((Pick(option.id) for option in decision.options if piece in option.pieces), None)
        return answer if answer and self.check(answer) is None else None

    def odds(self, answer: Answer, quick: bool = False) -> list[Outcome]:
        """What an attack may do, as the window charts it; empty for any other answer. Raises RefusedError.

        A `quick` answer is the first estimate, which for a large volley comes from a small sample.
        """
        answer = well_formed(answer)
        if refusal := self._decision.check(answer):
            raise RefusedError(refusal)
        forecast = self._decision.preview(answer).forecast
        chart = next((it for it in forecast.work() if it and (quick or it.final)), None) if forecast else None
        bars = chart.bars if chart else ()
        return [Outcome(bar.label, bar.chance, "none" if bar.mood == "plain" else bar.mood) for bar in bars]


class Battle:
    """Made by `load`. Use battles from one thread only."""

    def __init__(self, game: catalog.Game) -> None:
        self._battle = game.battle
        self._players = game.players
        self.ruleset: str = game.battle.ruleset.id
        self.table: Point = game.battle.setup.scenario.table.size

    @property
    def decision(self) -> Decision | None:
        """None once the battle is over."""
        return Decision(self._battle.decision, self._battle.world) if self._battle.decision else None

    @property
    def round(self) -> int:
        """0 before the first turn."""
        return self._battle.world.the(Clock).round

    @property
    def score(self) -> tuple[int, int]:
        return self._battle.world.the(Score).points

    @property
    def winner(self) -> int | None:
        """0 or 1; None for a draw, or while the battle goes on."""
        return self._battle.outcome.winner if self._battle.outcome else None

    def units(self) -> list[Unit]:
        """Both armies as they stand, the dead included."""
        ruleset, world = self._battle.ruleset, self._battle.world
        pieces: dict[str, list[Piece]] = {}
        for view in ruleset.pieces(world):
            if not view.wreck:
                pieces.setdefault(view.group, []).append(Piece(view.id, view.at, view.facing))
        return [
            Unit(entry.group, side, entry.name, entry.points, entry.strength, tuple(pieces.get(entry.group, ())))
            for side in SIDES
            for entry in ruleset.roster(world, side)
        ]

    def areas(self) -> list[Area]:
        """The objectives, and then the terrain."""
        world = self._battle.world
        goals = [("objective", it.name, it.area, it.holder) for _, it in world.each(components.Objective)]
        terrain = [(it.kind, it.name, it.shape, None) for _, it in world.each(components.Terrain)]
        return [
            Area(kind, name, shape.at, tuple((x, y) for x, y in shape.polygon.exterior.coords[:-1]), holder)
            for kind, name, shape, holder in (*goals, *terrain)
        ]

    def answer(self, answer: Answer) -> None:
        """Play on to the next decision. An illegal answer raises RefusedError and changes nothing."""
        self._battle.answer(answer)

    def bot_answer(self, level: str = "normal") -> Answer:
        """What a bot would answer. Asking changes nothing."""
        catalog.check_players(self._battle.ruleset, (level,), humans=False)
        if self._battle.decision is None:
            raise RefusedError(decisions.Refusal(decisions.ANSWER_RULE, "The battle is not waiting for an answer."))
        return decide(self._battle, level)

    def play(self, players: Sequence[Player]) -> Result:
        """To the end, with Blue's player first. Raises RuntimeError if a player keeps a phase from ending."""
        if isinstance(players, str) or len(players) != len(SIDES):
            raise ContentError("expected two players, such as (my_bot, 'normal')")
        catalog.check_players(self._battle.ruleset, tuple(str(it) for it in players if not callable(it)), humans=False)
        watch = Watch()
        while decision := self._battle.decision:
            watch.check(self._battle)
            player = players[decision.player]
            self.answer(player(self) if callable(player) else self.bot_answer(player))
        return Result(self._battle.seed, self.winner, self.round)

    def log(self) -> list[tuple[str, str]]:
        """What has happened, oldest first: a rule's id and a line of text."""
        return [(event.rule, event.text) for event in self._battle.history.events if event.text]

    def save(self, path: str | Path) -> None:
        """Raises ContentError if the file cannot be written."""
        write_save(path, self._battle, self._players)


def _open(options: Sequence[decisions.Option]) -> dict[str, str]:
    return {option.id: option.label for option in options if option.refusal is None}
