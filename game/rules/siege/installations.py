"""Where the defender may put the relay and the generator."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.answers import Settings, Spot
from game.engine.components import Footprint, Objective, solid_bases
from game.engine.decisions import Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Outline, Overlay
from game.engine.turns import Procedure
from game.engine.views import Preview
from game.engine.world import World
from game.geometry.plane import Point, step
from game.geometry.shapes import Shape
from game.rules.siege.components import DEFENDER, Concealed, Generator, Section
from game.rules.siege.fortress.layout import area, is_within
from game.rules.siege.movement.placing import table_of
from game.rules.siege.scoring import RELAY
from game.rules.siege.terrain import solids
from game.rules.siege.upkeep import GENERATOR


def installations(world: World) -> dict[str, str]:
    """What each is called, by its id."""
    relays = dict.fromkeys(world.having(Objective), "the relay")
    return relays | dict.fromkeys(world.having(Generator), "the generator")


def shape_of(world: World, key: str) -> Shape:
    generator = world.find(key, Generator)
    return generator.shape if generator else world.get(key, Objective).area


def cannot_site(world: World, key: str, at: Point) -> Refusal | None:
    built = [it.shape for it in solids(world)] + [it.shape for _, it in world.each(Section)]
    if world.has(key, Objective):
        clear = is_within(world, at) and not any(shape.contains(at) for shape in built)
        return None if clear else Refusal(RELAY, "The relay stands on open ground inside the fortress.")
    shape = Shape(at, shape_of(world, key).radius)
    hidden = [world.get(piece, Footprint).placed(it.place.at, it.place.facing) for piece, it in world.each(Concealed)]
    crowded = any(map(shape.overlaps, (*built, *solid_bases(world).values(), *hidden)))
    if crowded or not shape.inside(world.setup.scenario.table.size):
        return Refusal(GENERATOR, "The generator needs open ground on the table, clear of walls and models.")
    return None


class Site(Place):
    mode = "position"

    def __init__(self, world: World, key: str) -> None:
        self.world, self.key, self.is_relay = world, key, world.has(key, Objective)
        prompt, exits = f"place {installations(world)[key]}", [Option("keep", "Leave it where it is")]
        super().__init__(DEFENDER, prompt, rule=RELAY if self.is_relay else GENERATOR, exits=exits)

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        return Spot(cursor)

    def refuse(self, answer: Spot) -> Refusal | None:
        return cannot_site(self.world, self.key, answer.at) if answer.at else Refusal(self.rule, "Choose a spot.")

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return (Area("reach", area(self.world).polygon if self.is_relay else table_of(self.world)),)

    def foresee(self, answer: Spot) -> Preview:
        radius = shape_of(self.world, self.key).radius
        return Preview(overlays=(Outline("route", Shape(answer.at, radius)),) if answer.at else ())

    def ideas(self) -> Sequence[Spot]:
        return [Spot(step(area(self.world).at, angle, 4)) for angle in range(0, 360, 90)]


def site(world: World, key: str) -> Procedure:
    decision = Site(world, key)
    answer = yield from decision
    if isinstance(answer, Spot) and answer.at:
        shape = Shape(answer.at, shape_of(world, key).radius)
        world.set(key, replace(world.get(key, Objective), area=shape) if decision.is_relay else Generator(shape))
        yield Note(decision.rule, f"The defender places {installations(world)[key]}", "action", side=DEFENDER)
