"""A whole battle from a rule set, a points total and a seed."""

from msgspec.structs import replace

from game.content.errors import ContentError
from game.content.forces import cost, factions, pick_force
from game.content.scenarios import problems_of
from game.dice.streams import side_stream
from game.drafts.edits import with_value
from game.drafts.landscape import generated
from game.drafts.shelf import bare
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, Setup
from game.slices import Sliced

_ATTEMPTS, _EVEN_ENOUGH = 8, 0.93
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
    cause, even = "", []
    for attempt in range(_ATTEMPTS):
        try:
            setup = yield from _attempt(ruleset, points, seed, attempt)
        except ContentError as error:  # one faction may have nothing so cheap
            cause = error.cause
            continue
        if problems := problems_of(ruleset, setup):
            cause = problems[0].cause
            continue
        blue, orange = (cost(ruleset, setup, army.units) for army in setup.scenario.armies)
        # A fortress makes up for a smaller garrison, and its rules set how much smaller.
        even.append((1 if ruleset.drafting.fortress else min(blue, orange) / max(blue, orange), setup))
        if even[-1][0] >= _EVEN_ENOUGH:
            break
    if not even:
        raise ContentError(f"No battle can be made of {points:,} points: {cause}.")
    return max(even, key=lambda each: each[0])[1]


def _attempt(ruleset: RuleSet, points: int, seed: int, attempt: int) -> Sliced[Setup]:
    chance = side_stream("quick", ruleset.id, seed, attempt)
    setup = bare(ruleset, points)
    scenario = generated(ruleset, setup, chance.getrandbits(30))
    theme, walled = scenario.table.theme, ruleset.drafting.fortress is not None
    place = (
        f"{chance.choice(_PLACES[theme])} {chance.choice(_HOLDS if walled else _VOIDS if theme == 'space' else _LANDS)}"
    )
    title = f"{'The Siege of' if walled else chance.choice(('Battle of', 'Clash at', 'Stand at'))} {place}"
    setup = replace(setup, scenario=replace(scenario, id=f"quick-{ruleset.id}-{points}-{seed}", title=title))
    yield
    known = factions(ruleset, setup) or [""]
    rivals = chance.sample(known, len(known)) * 2  # the same one twice only if there is no other
    for side in (1, 0):  # a defender deploys first
        setup = (yield from pick_force(ruleset, setup, side, points, chance.getrandbits(30), rivals[side])).setup
        setup = replace(
            setup, scenario=with_value(setup.scenario, ("armies", side, "name"), rivals[side] or SIDE_NAMES[side])
        )
    return setup
