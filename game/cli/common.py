"""What several commands share."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from game import catalog
from game.content.armies import army_from
from game.content.errors import ContentError
from game.content.formats.documents import Document
from game.content.names import plain_lines, word
from game.engine.setup import Setup
from game.saves import Game

Source = Annotated[str, typer.Argument(metavar="BATTLE", help="A shipped scenario's id, a scenario file or a save.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
Army = Annotated[str | None, typer.Option(metavar="ARMY", help="An army file, or a stored army's name, for this side.")]
Agreed = Annotated[bool, typer.Option("--agree-limits", help="Lift the scenario's limits to suit --blue and --orange.")]


def with_armies(loaded: Setup | Game, blue: str | None, orange: str | None, agreed: bool) -> Setup | Game:
    files = {side: Document(catalog.army_file(it)) for side, it in enumerate((blue, orange)) if it is not None}
    if not files:
        return loaded
    if isinstance(loaded, Game):
        raise ContentError("a save keeps its own armies; give a scenario", "--blue" if 0 in files else "--orange")
    armies = {side: (army_from(file, catalog.rulesets()), file.blame) for side, file in files.items()}
    try:
        return catalog.with_armies(loaded, armies, agreed=agreed)
    except ContentError as error:
        if agreed:
            raise
        catalog.with_armies(loaded, armies, agreed=True)  # a fault that no agreement mends is the one to name
        cause = f"{error.cause}\n--agree-limits lifts the scenario's limits to suit these armies"
        raise ContentError(cause, error.file, error.place, error.line) from None


def mention_house_rules(words: Sequence[str]) -> None:
    """Names each file that is left out, and each scenario among a command's words that cannot use the rest."""
    rules = catalog.house_rules(None if "list" in words[:1] else [word(each) for each in words])
    for fault in rules.faults:
        warn(f"a house rule is left out: {fault}")
    for setup, fault in rules.set_aside:
        warn(f"{setup.scenario.id} is played without house rules, which would make it illegal: {fault}")


def mention_those_that_apply(setup: Setup) -> None:
    """Figures from a table with house rules must not pass for the shipped game's."""
    if names := catalog.house_rules((setup.scenario.id,)).applying_to(setup):
        warn(f"house rules apply: {', '.join(names)}")


def mention_resuming(game: Game, seed: int | None) -> None:
    if game.battle.notice:
        warn(game.battle.notice)
    if seed is not None and seed != game.battle.seed:
        warn(f"--seed is not used: a save resumes with its own dice, from seed {game.battle.seed}")


def warn(message: str) -> None:
    print(f"titanfield: {plain_lines(message)}", file=sys.stderr)
