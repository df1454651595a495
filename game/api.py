"""Titanfield from Python. The names in `__all__` are public and stay as they are; every other module is internal."""

from pathlib import Path

from game import catalog
from game.bots.players import decide
from game.content.errors import ContentError
from game.engine import decisions
from game.engine.answers import Answer, Pick, Picks, Route, Shares, Spot
from game.engine.battle import RefusedError, well_formed
from game.engine.components import Clock
from game.saves import write_save

__all__ = [
    "Answer",
    "Battle",
    "ContentError",
    "Decision",
    "Pick",
    "Picks",
    "RefusedError",
    "Route",
    "Shares",
    "Spot",
    "load",
    "scenarios",
]

_KINDS = {Pick: "choose", Picks: "select", Shares: "allocate", Spot: "place", Route: "path"}


def scenarios() -> list[str]:
    """The shipped scenarios' ids."""
    return [setup.scenario.id for setup in catalog.shipped()]


def load(source: str | Path, seed: int | None = None) -> "Battle":
    """Start a shipped scenario or a scenario file, or resume a save, which keeps its own seed. Raises ContentError."""
    return Battle(catalog.open_battle(source, seed))


class Decision:
    """What the battle is waiting for. It is good until it has been answered."""

    def __init__(self, decision: decisions.Decision[Answer]) -> None:
        self._decision = decision
        self.player: int = decision.player
        self.prompt: str = decision.prompt
        self.kind: str = _KINDS[decision.answer_type]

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


class Battle:
    """Made by `load`. Use battles from one thread only."""

    def __init__(self, game: catalog.Game) -> None:
        self._battle = game.battle
        self._players = game.players

    @property
    def decision(self) -> Decision | None:
        """None once the battle is over."""
        return Decision(self._battle.decision) if self._battle.decision else None

    @property
    def round(self) -> int:
        """0 before the first turn."""
        return self._battle.world.the(Clock).round

    @property
    def winner(self) -> int | None:
        """0 or 1; None for a draw, or while the battle goes on."""
        return self._battle.outcome.winner if self._battle.outcome else None

    def answer(self, answer: Answer) -> None:
        """Play on to the next decision. An illegal answer raises RefusedError and changes nothing."""
        self._battle.answer(answer)

    def bot_answer(self, level: str = "normal") -> Answer:
        """What a bot would answer. Asking changes nothing."""
        catalog.check_players(self._battle.ruleset, (level,), humans=False)
        if self._battle.decision is None:
            raise RefusedError(decisions.Refusal(decisions.ANSWER_RULE, "The battle is not waiting for an answer."))
        return decide(self._battle, level)

    def log(self) -> list[tuple[str, str]]:
        """What has happened, oldest first: a rule's id and a line of text."""
        return [(event.rule, event.text) for event in self._battle.history.events if event.text]

    def save(self, path: str | Path) -> None:
        """Raises ContentError if the file cannot be written."""
        write_save(path, self._battle, self._players)
