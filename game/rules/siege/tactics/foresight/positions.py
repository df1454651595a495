"""What the end of a move is worth: fire now and next turn, the enemy's reply, the way in, and the relay."""

from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import name_of
from game.engine.world import World
from game.geometry.plane import distance
from game.rules.siege.components import ATTACKER, DEFENDER, Company, Generator, Grinding
from game.rules.siege.damage.toll import victim_of
from game.rules.siege.fortress.gates import FORCERS, HELD_WITHIN, pushing, weight_of
from game.rules.siege.fortress.layout import gates, is_within
from game.rules.siege.models import CONTACT, Body, bodies, on_the_ground, passengers, units
from game.rules.siege.movement.ramming import ram_hit
from game.rules.siege.tactics.endings import Ending
from game.rules.siege.tactics.firepower import mean_harm, typical
from game.rules.siege.tactics.footwork import to_go
from game.rules.siege.tactics.foresight.outlook import Outlook, Prospect
from game.rules.siege.tactics.orders import Order
from game.rules.siege.tactics.plans import VICTORY_POINT, has_foot_in, has_way_in, relay
from game.rules.siege.tactics.race import chance_there, chances_there, moves_left, relay_value, shortfall
from game.rules.siege.tactics.stakes import WAY_IN, stake_of
from game.rules.siege.tactics.threats import advance_of

# By side. Fire that one unit shuns falls on another, and an attacker must still cross it in the next turn.
_CAUTION = (0.3, 0.35)
_HASTE = (1.5, 0.3)  # points for an inch along its order, and as much again for each 100 points of unit
_LADEN = 1.5  # times that, for a transport
_AFOOT = 1.3  # and for troops in the open
_NEXT_TURN = 0.6
_CROWDING = 0.4
_DRILL_HASTE = 8  # points for an inch
_GATE_THREAT = 13
_AJAR = 0.25  # of its worth, for a gate that is forced only until the defender shuts it


class Verdict(Struct, frozen=True):
    """The parts of a position's worth, in points. `deed` names what the `work` is."""

    now: Prospect
    ahead: float
    danger: float
    relay: float
    progress: float
    work: float = 0
    deed: str = ""

    @property
    def worth(self) -> float:
        return self.now.worth + self.ahead - self.danger + self.relay + self.progress + self.work


class Judge:
    """For one unit. Its `order` gives the long view, which a look two turns ahead cannot."""

    def __init__(self, world: World, body: Body, order: Order | None, may_charge: bool, may_fire: bool = True) -> None:
        self.world, self.body, self.order, self.may_charge, self.may_fire = world, body, order, may_charge, may_fire
        self.outlook, self.moves = Outlook(world, body), moves_left(world, body.side)
        self.riders = passengers(world, body.group) if body.model.capacity else []
        points = sum(world.get(it, Company).points for it in (body.group, *self.riders))
        self.haste = (1 + min(points, 400) / 100) * _HASTE[body.side]
        if body.side == ATTACKER and body.kind == "vehicle" and self.riders:
            self.haste *= _LADEN
        elif body.side == ATTACKER and body.kind == "infantry":
            self.haste *= _AFOOT
        if "breaching-drill" in body.model.rules and not has_way_in(world):
            self.haste = _DRILL_HASTE
        self.haste *= min(1, self.moves / 2)
        self._latecomers = [it.group for it in units(world, 1 - body.side) if shortfall(world, it, it.at) > 0]
        self.caution = _CAUTION[body.side]

    def __call__(self, ending: Ending) -> Verdict:
        world, body, stance, outlook = self.world, self.body, ending.stance, self.outlook
        acts = stance.footing != "none" and self.may_fire
        now = outlook.attack(stance, self.may_charge) if acts else Prospect()
        ahead, danger = 0.0, outlook.danger(replace(stance, grounded=stance.grounded or ending.dives))
        # It goes to ground only if it is shot at, and that helps.
        pinned = ending.dives and danger < outlook.danger(stance) - 1e-6
        if self.moves:
            rested = replace(stance, footing="hurried" if pinned else "still", facing=None)
            advance = 0 if stance.post or pinned else advance_of(world, body.group)
            ahead = _NEXT_TURN * outlook.attack(rested, not pinned, advance).worth
        progress = 0.0
        if self.order and stance.post is None:
            progress = self.haste * (to_go(body.at, self.order.points) - to_go(stance.at, self.order.points))
            progress -= self.haste * advance_of(world, body.group) * pinned
        race = self._race(ending, max(0, self.moves - pinned))
        danger = self.caution * danger * (1 - now.locked) + self._mishaps(ending)
        return Verdict(now, ahead, danger, race, progress, *self._work(ending))

    def _race(self, ending: Ending, moves: int) -> float:
        world, body = self.world, self.body
        changes = {
            group: sum(
                chance * chance_there(world, group, body, ending.stance.at, short, moves)
                for chance, short in ending.shorts
            )
            for group in (body.group, *self.riders)
        }
        if ending.stance.post is None and moves_left(world, 1 - body.side):
            # Enemies must keep an inch off, so a big unit on the relay leaves them little room to contest it.
            cover = min(1, body.radius / 3) * max(0, 1 - distance(ending.stance.at, relay(world)) / 4)
            for group in self._latecomers if cover else ():
                changes[group] = chances_there(world)[group] * (1 - _CROWDING * cover)
        return relay_value(world, body.side, changes)

    def _mishaps(self, ending: Ending) -> float:
        stake, body = self.outlook.stake, self.body
        if body.kind == "infantry":
            return stake.of_mean(ending.mishaps / 6 * (body.model.save - 1) / 6)
        stranded = self.haste * 12 * min(2, self.moves) + stake.might / 3
        return ending.mishaps / 6 * (stake.of(1) + stranded)

    def _work(self, ending: Ending) -> tuple[float, str]:
        works = [self._gate(ending), self._generator(ending), self._strike(ending)]
        return sum(worth for worth, _ in works), max(works)[1]

    def _strike(self, ending: Ending) -> tuple[float, str]:
        world, group = self.world, self.body.group
        if "breaching-drill" in self.body.model.rules:
            grinding = world.find(group, Grinding)
            held = grinding and grinding.target in bodies(world) and ending.stance.at == self.body.at
            target = grinding.target if grinding and held else ending.strikes
            worth = stake_of(world, target).of(min(1 + self.moves, 3)) if target else 0
            return (
                worth,
                f"Keeps its drill in {name_of(world, target)}"
                if held
                else f"Drills into {name_of(world, target)}"
                if target
                else "",
            )
        if not ending.strikes:
            return 0, ""
        dealt, taken = (
            stake_of(world, struck).of_mean(
                mean_harm(ram_hit(world, by, struck, ""), typical(victim_of(world, struck)))
            )
            for by, struck in ((group, ending.strikes), (ending.strikes, group))
        )
        return dealt - taken, f"Rams {name_of(world, ending.strikes)}"

    def _gate(self, ending: Ending) -> tuple[float, str]:
        world, body = self.world, self.body
        for key, gate in gates(world).items() if ending.bases else ():
            weight = sum(weight_of(base) for base in ending.bases if base.within(gate.shape, CONTACT))
            if gate.open or not (weight or self._keeps_open(ending, key)):
                continue
            already = sum(weight_of(body.bases[piece]) for piece in body.within(gate.shape, CONTACT))
            others, name = pushing(world, key, body.side) - already, name_of(world, key)
            worth = WAY_IN * (0.2 if has_way_in(world) else 0.6) * bool(moves_left(world, ATTACKER))
            if body.side == ATTACKER:
                needed = max(FORCERS, pushing(world, key, DEFENDER) + 1)
                if self._keeps_open(ending, key) and others + weight >= needed:
                    return worth, f"Gets in behind {name}, so that once it is forced it cannot be shut again"
                worth *= 1 if has_foot_in(world, gate) else _AJAR
                if others < needed <= others + weight:
                    return worth, f"Forces {name}: {others + weight} push, and it takes {needed}"
                return worth * 0.4 * weight / needed * (others < needed), f"Adds its weight to the push at {name}"
            near = [it for it in on_the_ground(world, ATTACKER) if it.within(gate.shape, _GATE_THREAT)]
            push = min(12, sum(weight_of(base) for it in near if not it.model.is_fixed for base in it.bases.values()))
            if is_within(world, ending.stance.at) and push >= FORCERS and others < push:
                share = 1 if others + weight >= push else 0.5 * weight / push
                share *= 1 if has_foot_in(world, gate) else _AJAR
                return worth * share, f"Holds {name} shut: {others + weight} against the enemy's {push} or so"
        return 0, ""

    def _keeps_open(self, ending: Ending, key: str) -> bool:
        shape = gates(self.world)[key].shape
        inside = (it for it in ending.bases if self.body.side == ATTACKER and is_within(self.world, it.at))
        return any(base.within(shape, HELD_WITHIN) for base in inside)

    def _generator(self, ending: Ending) -> tuple[float, str]:
        for _, generator in self.world.each(Generator):
            ours = generator.cut == (self.body.side == DEFENDER)
            if ours and any(base.within(generator.shape, CONTACT) for base in ending.bases):
                if self.body.side == ATTACKER:
                    return VICTORY_POINT * bool(self.moves), "Goes to sabotage the generator, for a victory point"
                if self.body.kind == "infantry":
                    return VICTORY_POINT * 2 / 3, "Goes to mend the generator, for a victory point on a 3+"
        return 0, ""
