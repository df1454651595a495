"""Where armies may start, deployment by the players, the first turn and the night."""

from collections.abc import Sequence

import shapely
from msgspec import Struct
from msgspec.structs import replace
from shapely.geometry.base import BaseGeometry

from game.dice.rolls import Check
from game.engine.answers import Pick, Spot
from game.engine.components import Clock, Footprint, Placement, name_of, side_of
from game.engine.decisions import Choose, Option, Refusal
from game.engine.events import Note
from game.engine.turns import EachOnce, Procedure, System
from game.engine.world import BATTLE, World
from game.geometry.arcs import FireZone
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape
from game.rules.common.activation import END, ChooseUnit
from game.rules.siege.army.entries import mission_of
from game.rules.siege.components import ATTACKER, DEFENDER, Aboard, Company, Concealed, Night, Post, Reserve, Section
from game.rules.siege.fortress.garrisons import berths, cannot_hold
from game.rules.siege.fortress.layout import area, doorway, face, gates, is_within, standing
from game.rules.siege.installations import installations, site
from game.rules.siege.models import all_have, bodies, everyone, lead_model, living, units
from game.rules.siege.movement.placing import SetDown, Way, table_of
from game.rules.siege.movement.reserves import can_tunnel
from game.rules.siege.movement.room import Places, lift, put
from game.rules.siege.movement.transports import cannot_carry
from game.rules.siege.shooting.barrels import eye_level
from game.rules.siege.shooting.targets import obstacles
from game.rules.siege.switches import DEPLOY

DEPLOYMENT, FIRST_TURN, NIGHT = "siege.deployment", "siege.first-turn", "siege.night"
FORWARD_LINE, SIEGE_LINE, FROM_SORTIES, INFILTRATE_WALL = 12, 36, 24, 12
INFILTRATE_SEEN, INFILTRATE_UNSEEN, ARTILLERY_PARK = 18, 12, 12
RESERVE, KEEP = "reserve", "keep"


class Limit(Struct, frozen=True):
    """Where a unit's models must stand: `inside` the ground that is drawn, or clear of it."""

    rule: str
    text: str
    ground: BaseGeometry
    inside: bool = False


def limits(world: World, group: str) -> list[Limit]:
    model, fortress = lead_model(world, group), area(world)
    masonry = shapely.union_all([section.shape.polygon for _, section in world.each(Section)])
    if side_of(world, group) == DEFENDER:
        if "artillery" in model.rules:
            text = f'Heavy artillery stands inside the fortress, at least {ARTILLERY_PARK}" from the walls.'
            return [
                Limit("siege.artillery.heavy", text, fortress.polygon.difference(masonry.buffer(ARTILLERY_PARK)), True)
            ]
        if model.kind == "flyer":
            ground = fortress.polygon if "hover" in model.rules else shapely.Polygon()
            return [
                Limit(
                    "siege.flyers.garrison",
                    "Only a flyer that hovers may start on the table, inside the walls.",
                    ground,
                    True,
                )
            ]
        text = f'The defender deploys inside the fortress, or within {FORWARD_LINE}" of it.'
        return [Limit(DEPLOYMENT, text, fortress.grown(FORWARD_LINE), True)]
    if model.kind == "flyer":
        return [Limit("siege.base.flyers", "An attacking flyer starts in reserve.", table_of(world))]
    enemies = [base for it in units(world, DEFENDER) for base in it.bases.values()]
    if all_have(world, group, "infiltrate"):
        text = f'Infiltrators stay over {INFILTRATE_SEEN}" from the enemy, or {INFILTRATE_UNSEEN}" if unseen.'
        return [
            Limit(
                "siege.infiltrate",
                f'Infiltrators stay {INFILTRATE_WALL}" from the fortress.',
                masonry.union(fortress.polygon).buffer(INFILTRATE_WALL),
            ),
            Limit("siege.infiltrate", text, _watched(world)),
        ]
    sorties = [base.grown(FROM_SORTIES) for base in enemies if not is_within(world, base.at)]
    return [
        Limit(
            DEPLOYMENT,
            f'The attacker deploys at least {SIEGE_LINE}" from the fortress.',
            masonry.union(fortress.polygon).buffer(SIEGE_LINE),
        ),
        Limit(
            DEPLOYMENT,
            f'The attacker deploys at least {FROM_SORTIES}" from defenders outside the walls.',
            shapely.union_all(sorties),
        ),
    ]


def _watched(world: World) -> BaseGeometry:
    blocks, areas = obstacles(world), []
    for body in units(world, DEFENDER):
        for piece, base in body.bases.items():
            eyes = FireZone(base, base.at, eye_level(world, body, piece), 0, 360, INFILTRATE_SEEN)
            areas += [base.grown(INFILTRATE_UNSEEN), eyes.visible(1.3, blocks)]
    return shapely.union_all(areas)


def misplaced(world: World, group: str) -> Refusal | None:
    if world.has(group, Post):
        attacker = side_of(world, group) == ATTACKER
        return Refusal(DEPLOYMENT, "The attacker cannot start in the fortress.") if attacker else None
    shapes = [
        Shape(base.at, base.radius - 0.02).polygon if not base.corners else base.grown(-0.02)
        for base in bodies(world)[group].bases.values()
    ]
    for limit in limits(world, group):
        held = (
            shapely.covers(limit.ground, shapes).all()
            if limit.inside
            else not shapely.intersects(limit.ground, shapes).any()
        )
        if not held:
            return Refusal(limit.rule, limit.text)
    return None


def deploying(world: World, group: str) -> "Deploy":
    size = max((world.get(piece, Footprint) for piece in living(world, group)), key=lambda it: it.width)
    margin, ground, rules = size.placed((0, 0), 0).radius, table_of(world), limits(world, group)
    for limit in rules:
        ground = (
            ground.intersection(limit.ground.buffer(-margin))
            if limit.inside
            else ground.difference(limit.ground.buffer(margin))
        )
    exits = [Option(KEEP, "Leave it as it is")]
    mobile = not lead_model(world, group).is_fixed or all_have(world, group, "deep-strike")
    exits += [Option(RESERVE, "Hold in reserve")] * mobile + _rides(world, group)
    way = Way("deploy", "Deploy", rules[0].rule, ground, " ".join(limit.text for limit in rules))
    return Deploy(world, group, way, exits)


def _army(world: World, side: int) -> list[str]:
    return [group for group in world.having(Company) if side_of(world, group) == side]


def _rides(world: World, group: str) -> list[Option]:
    """Empty transports, on the table or in reserve, and drills that no other squad follows."""
    options, followed = [], {it.drill for other, it in world.each(Reserve) if other != group}
    for other in _army(world, side_of(world, group)):
        model, name = lead_model(world, other), name_of(world, other)
        if model.kind == "tunneller" and other not in followed and can_tunnel(world, group):
            options.append(Option(f"follow {other}", f"Follow {name}"))
        elif model.capacity and not cannot_carry(world, other, group):
            options.append(Option(f"board {other}", f"Board {name}"))
    return options


class Deploy(SetDown):
    """A spot on a section posts the unit there: on top from its outer half, and inside from its inner half."""

    def __init__(self, world: World, group: str, way: Way, exits: Sequence[Option]) -> None:
        super().__init__(world, group, "deploy", [way], exits)
        if self.player == DEFENDER:
            self.hint = "A section's outer half is its battlement, and its inner half its keyholes."

    def post(self, at: Point | None) -> Post | None:
        for key, section in standing(self.world).items() if at and self.player == DEFENDER else ():
            if at and section.kind != "gate" and section.shape.contains(at):
                outer = distance(at, face(section, True, 0)) < distance(at, face(section, False, 0))
                return Post(key, "top" if outer or lead_model(self.world, self.subject).kind == "gun" else "inside")
        return None

    def _judge(self, answer: Spot) -> Places | Refusal:
        if (post := self.post(answer.at)) is None:
            return super()._judge(answer)
        facing = self.world.get(post.section, Section).facing
        spots = berths(self.world, self.subject, post.section, post.level)
        places = {piece: Placement(at, facing) for piece, at in spots.items()}
        return cannot_hold(self.world, self.subject, post.section, post.level) or places


class Deployment(System):
    """The scenario's positions stand until a player changes them. The defender cannot see the attacker's."""

    def __init__(self, side: int) -> None:
        self.side = side

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        return self._ask(world) if DEPLOY.on(world.setup) else None

    def _ask(self, world: World) -> Procedure:
        if self.side == DEFENDER:
            _hide_attackers(world)
        else:
            yield from _show_attackers(world)
        options = [
            Option(it, name_of(world, it), "", tuple(bodies(world)[it].bases) if it in bodies(world) else ())
            for it in _army(world, self.side)
            if lead_model(world, it).kind != "tunneller"
        ]
        exits = [Option(END, "End deployment")]
        if self.side == DEFENDER:
            options += [_gate_option(world, key, gate) for key, gate in gates(world).items()]
            exits += [Option(key, f"Move {name}") for key, name in installations(world).items()]
        decision = ChooseUnit(self.side, "choose a unit to deploy elsewhere", options, rule=DEPLOYMENT, exits=exits)
        decision.activity = "deployment"
        chosen = (yield from decision).option
        if chosen == END:
            self.mark_handled(world)
        elif chosen in installations(world):
            yield from site(world, chosen)
        elif worked := world.find(chosen, Section):
            world.set(chosen, replace(worked, open=not worked.open))
            text = f"{name_of(world, chosen)} will start {'closed' if worked.open else 'open'}"
            yield Note(DEPLOYMENT, text, "action", side=DEFENDER)
        else:
            yield from _deploy(world, chosen)


def _gate_option(world: World, key: str, gate: Section) -> Option:
    name, blocked = name_of(world, key), gate.open and any(it.within(doorway(gate), -0.01) for it in everyone(world))
    refusal = Refusal(DEPLOYMENT, f"{name} cannot close on the models under its arch.") if blocked else None
    return Option(key, f"{'Close' if gate.open else 'Open'} {name}", pieces=(key,), refusal=refusal)


class DefenderDeploys(Deployment):
    name = "defender-deploys"


class AttackerDeploys(Deployment):
    name = "attacker-deploys"


def _hide_attackers(world: World) -> None:
    for piece in [piece for body in units(world, ATTACKER) for piece in body.bases]:
        world.set(piece, Concealed(world.get(piece, Placement)))
        world.drop(piece, Placement)


def _show_attackers(world: World) -> Procedure:
    hidden = world.each(Concealed)
    for piece, undeployed in hidden:
        world.set(piece, undeployed.place)
        world.drop(piece, Concealed)
    for group in [body.group for body in units(world, ATTACKER) if hidden and misplaced(world, body.group)]:
        lift(world, group)
        world.set(group, Reserve())
        text = f"{name_of(world, group)} is now too near the enemy, and waits in reserve unless it is deployed again"
        yield Note(DEPLOYMENT, text, side=ATTACKER)


def _deploy(world: World, group: str) -> Procedure:
    decision = deploying(world, group)
    answer = yield from decision
    if answer == Pick(KEEP):
        return
    places = {} if isinstance(answer, Pick) else decision.plan(answer)
    assert not isinstance(places, Refusal)
    lift(world, group)
    world.drop(group, Reserve, Aboard)
    put(world, places)
    text = "deploys"
    if isinstance(answer, Spot):
        if post := decision.post(answer.at):
            world.set(group, post)
    elif answer.option == RESERVE:
        world.set(group, Reserve())
        text = "is held in reserve"
    else:
        verb, carrier = answer.option.split()
        world.set(group, Aboard(carrier) if verb == "board" else Reserve(drill=carrier))
        text = f"{verb}s {name_of(world, carrier)}"
    yield Note(DEPLOYMENT, f"{name_of(world, group)} {text}", "action", side=decision.player)


class FirstTurn(EachOnce):
    name = "first-turn"

    def run(self, world: World, entity: str) -> Procedure:
        night = mission_of(world.setup).night
        if night != "never" and (night != "roll" or (yield from Check("Night fighting", NIGHT, 4))):
            world.set(BATTLE, Night(99 if night == "always" else 1))
            yield Note(NIGHT, 'It is night, but the fortress is lit, and so is the ground for 24" around it')
        if (yield from Check("Defender seizes on", FIRST_TURN, 6)):
            options = [Option("seize", "Go first"), Option("yield", "Go second")]
            if (yield from Choose(DEFENDER, "will you take the first turn?", options, rule=FIRST_TURN)) == Pick(
                "seize"
            ):
                world.set(BATTLE, replace(world.the(Clock), first=DEFENDER))
        yield Note(FIRST_TURN, f"The {'defender' if world.the(Clock).first else 'attacker'} goes first")
