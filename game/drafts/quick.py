"""A whole battle from a rule set, a points total and a seed."""

from msgspec.structs import replace

from game.content.errors import ContentError
from game.content.forces import faction_of, pick_force
from game.content.scenarios import problems_of
from game.dice.streams import side_stream
from game.drafts.edits import with_value
from game.drafts.landscape import generated
from game.drafts.shelf import bare
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, Setup
from game.slices import Sliced

_ATTEMPTS = 6
_PLACES = {
    "ash": ("Cinder", "Slag", "Ember", "Charnel", "Soot"),
    "desert": ("Salt", "Amber", "Scorpion", "Mirage", "Bone"),
    "tundra": ("Rime", "Winter", "Pale", "Wolf", "Sleet"),
    "verdant": ("Alder", "Heron", "Bramble", "Harvest", "Mallow"),
    "space": ("Corvus", "Tethys", "Halcyon", "Perdition", "Lantern"),
}
_LANDS = ("Fields", "Flats", "Crossing", "Vale", "March", "Heath")
_HOLDS = ("Keep", "Hold", "Redoubt", "Bastion", "Citadel")
_VOIDS = ("Drift", "Gulf", "Deeps", "Passage", "Reach")


def quick_battle(ruleset: RuleSet, points: int, seed: int) -> Sliced[Setup]:
    """It is legal, and the same for the same seed. Raises ContentError if these points make no battle."""
    cause = ""
    for attempt in range(_ATTEMPTS):
        setup = yield from _attempt(ruleset, points, seed, attempt)
        if not (problems := problems_of(ruleset, setup)):
            return setup
        cause = problems[0].cause
    raise ContentError(f"No battle can be made of {points:,} points: {cause}.")


def _attempt(ruleset: RuleSet, points: int, seed: int, attempt: int) -> Sliced[Setup]:
    chance = side_stream("quick", seed, attempt)
    setup = bare(ruleset, points)
    scenario = generated(ruleset, setup, chance.getrandbits(30))
    theme, walled = scenario.table.theme, ruleset.drafting.fortress is not None
    place = (
        f"{chance.choice(_PLACES[theme])} {chance.choice(_HOLDS if walled else _VOIDS if theme == 'space' else _LANDS)}"
    )
    title = f"{'The Siege of' if walled else chance.choice(('Battle of', 'Clash at', 'Stand at'))} {place}"
    setup = replace(setup, scenario=replace(scenario, id=f"quick-{ruleset.id}-{points}-{seed}", title=title))
    yield
    for side in (1, 0):  # a defender deploys first
        setup = (yield from pick_force(ruleset, setup, side, points, chance.getrandbits(30))).setup
        faction = faction_of(ruleset, setup, setup.scenario.armies[side].units) or SIDE_NAMES[side]
        setup = replace(
            setup, scenario=with_value(setup.scenario, ("armies", side, "name"), faction[:1].upper() + faction[1:])
        )
    return setup
