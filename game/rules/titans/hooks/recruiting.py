"""This rule set's armies, as the builder and the force picker see them."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from game.engine.components import Placement, groups_of
from game.engine.hooks.recruiting import Fielded, Offer, Recruiting, Setting, Units, with_units
from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.rules.common.lines import at_origin, form_up
from game.rules.titans.army import design
from game.rules.titans.army.entries import Entry, mission_of
from game.rules.titans.army.limits import SHORTEST_TITAN_BATTLE, army_problems
from game.rules.titans.army.loadouts import price
from game.rules.titans.deployment import RULE, misplaced
from game.rules.titans.models import standing
from game.rules.titans.profiles import Codex
from game.rules.titans.switches import CHAINFIST
from game.slices import Sliced

_MIX = {"Titans": 0.45, "Infantry": 0.3, "Vehicles": 0.15, "Dreadnoughts": 0.1}
_DEPTHS = {"Titans": 0.6, "Infantry": 0.0, "Vehicles": 0.3, "Dreadnoughts": 0.1}
_TRANSPORT_POINTS = 100  # a vehicle with seats that costs more is a tank in its own right


def _category(codex: Codex, key: str) -> str:
    if key in codex.titans or key in codex.squads:
        return "Titans" if key in codex.titans else "Infantry"
    return "Vehicles" if key in codex.vehicles and codex.vehicles[key].speeds else "Dreadnoughts"


def _afoot(entry: Entry) -> bool:
    return not entry.aboard


def _with_option(setup: Setup, option: str) -> Setup:
    return replace(setup, scenario=replace(setup.scenario, options={**setup.scenario.options, option: True}))


class TitansRecruiting(Recruiting):
    usual_points = 3000
    caps_points = True

    def offers(self, profiles: Codex) -> Sequence[Offer]:
        offers = []
        for key, model in profiles.models.items():
            category, vehicle = _category(profiles, key), profiles.vehicles.get(key)
            carries = bool(vehicle and vehicle.capacity and vehicle.points <= _TRANSPORT_POINTS)
            # Renegades are built as Imperial machines, but no loyal force would have one.
            role = "" if key.startswith("chaos-") else category
            offers.append(Offer(Entry(profile=key, name=model.name), category, (model.race.title(),), role, carries))
        return offers

    def settings(self, setup: Setup, unit: Entry, army: Units) -> Iterable[Setting]:
        return design.settings(_with_option(setup, CHAINFIST.id), unit, army)

    def cost(self, profiles: Codex, unit: Entry) -> int:
        return price(profiles, unit)

    def limits(self, setup: Setup, side: int) -> Iterable[Problem]:
        return army_problems(with_units(at_origin(setup, side, _afoot), 1 - side, ()))

    def agree(self, setup: Setup, side: int, points: int | None) -> Setup:
        units = [unit for army in setup.scenario.armies for unit in army.units]
        if any("chain-fist" in unit.weapons.values() for unit in units):
            setup = _with_option(setup, CHAINFIST.id)
        mission = replace(mission_of(setup), points=points, titan_points=None, top_class=5, per_class={})
        least = SHORTEST_TITAN_BATTLE * any(unit.profile in setup.profiles.titans for unit in units)
        return replace(
            setup, scenario=replace(setup.scenario, mission=mission, rounds=max(least, setup.scenario.rounds))
        )

    def deploy(self, setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
        world = opening(at_origin(setup, side, _afoot))

        def stands(group: str) -> bool:
            return not misplaced(world, group, {it: world.get(it, Placement) for it in standing(world, group)})

        def depth(entry: Entry) -> float:
            return _DEPTHS[_category(setup.profiles, entry.profile)]

        return form_up(world, side, groups_of(world, side), depth, stands, 1.5, RULE)

    def mix(self, side: int) -> Mapping[str, float]:
        return _MIX
