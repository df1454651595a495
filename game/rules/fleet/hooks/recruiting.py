"""This rule set's fleets, as the builder and the force picker see them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from game.engine.components import groups_of
from game.engine.hooks.recruiting import Fielded, Offer, OneOf, Recruiting, Setting, Tick, Units, Variant, with_units
from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.rules.common.lines import at_origin, form_up
from game.rules.fleet import boarding, deployment
from game.rules.fleet.profiles import Entry, Register
from game.slices import Sliced

_MIX = {"cruiser": 0.55, "battleship": 0.25, "escort": 0.2}
_DEPTHS = {"escort": 0.0, "cruiser": 0.4, "battleship": 0.7}


class FleetRecruiting(Recruiting):
    def offers(self, profiles: Register) -> Sequence[Offer]:
        return [
            Offer(Entry(profile=key, name=ship.name), ship.fleet, (ship.fleet,), "" if ship.cargo else ship.ship_class)
            for key, ship in profiles.ships.items()
        ]

    def settings(self, setup: Setup, unit: Entry, army: Units) -> Iterator[Setting]:
        rolled = Variant("Rolled before the battle", replace(unit, leadership=None))
        fixed = (Variant(f"Leadership {value}", replace(unit, leadership=value)) for value in range(10, 1, -1))
        yield OneOf(label="Leadership", heading="Crew", rule="fleet.base.orders", variants=(rolled, *fixed))
        flipped = replace(unit, marines=not unit.marines)
        yield Tick(label="Space Marines aboard", heading="Crew", rule=boarding.RULE, on=unit.marines, flipped=flipped)

    def cost(self, profiles: Register, unit: Entry) -> int:
        return profiles.ships[unit.profile].points

    def limits(self, setup: Setup, side: int) -> Iterable[Problem]:
        return deployment.problems(with_units(at_origin(setup, side, lambda _: True), 1 - side, ()))

    def deploy(self, setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
        def depth(entry: Entry) -> float:
            ship = setup.profiles.ships[entry.profile]
            return 0.9 if ship.cargo else _DEPTHS[ship.ship_class]

        world = opening(at_origin(setup, side, lambda _: True))
        return form_up(world, side, groups_of(world, side), depth, lambda _: True, 1.5, deployment.RULE)

    def mix(self, side: int) -> Mapping[str, float]:
        return _MIX
