"""What a unit could do from a place, this turn and next, and what the enemy would do to it there in reply."""

from msgspec import Struct
from msgspec.structs import replace

from game.engine.world import World
from game.geometry.plane import bearing
from game.rules.siege.components import ATTACKER, Fleeing, Grinding, Post
from game.rules.siege.models import Body, bodies, is_locked, units
from game.rules.siege.morale import is_fearless
from game.rules.siege.tactics.race import moves_left
from game.rules.siege.tactics.stakes import Stake, stake_of
from game.rules.siege.tactics.threats import Stance, advance_of, blows, fire_harm, reach_chance, stance_of
from game.slices import Sliced

_OVERWATCH = 0.8  # of its snap shots at point-blank range
_SHOCKS = {"inside": 2.0, "top": 1.0}  # wounds for each hull point, by the fortress damage table
_SLIP = 0.5  # wounds added, for the chance that a fight breaks up in some other way
_ROUT = 0.5  # of its losses again, for troops who may break and be cut down


class Prospect(Struct, frozen=True):
    worth: float = 0
    target: str = ""
    charge: bool = False
    locked: float = 0  # the chance that it spends the enemy's turn in combat, where it cannot be shot


def fight_worth(world: World, ours: Stance, theirs: Stance, stake: Stake | None = None) -> tuple[float, float]:
    """What a charge that strikes home should cost the enemy, and what it should cost the charger."""
    body, enemy = ours.body, theirs.body
    own, other = stake_of(world, body.group), stake or stake_of(world, enemy.group)
    dealt, taken = blows(world, body, enemy, charging=True), blows(world, enemy, body)
    if body.model.initiative > enemy.model.initiative:
        taken *= max(0.2, 1 - dealt / other.wounds)
    elif body.model.initiative < enemy.model.initiative:
        dealt *= max(0.2, 1 - taken / own.wounds)
    if enemy.kind in ("infantry", "walker", "titan") and moves_left(world, enemy.side):
        # They are locked, and fight again in the enemy's turn.
        ours_left, theirs_left = max(0, 1 - taken / own.wounds), max(0, 1 - dealt / other.wounds)
        dealt, taken = dealt + 0.6 * ours_left * blows(world, body, enemy), taken * (1 + 0.6 * theirs_left)
    if dealt > taken and not is_fearless(world, enemy):
        dealt *= 1 + _ROUT
    elif taken > dealt and not is_fearless(world, body):
        taken *= 1 + _ROUT
    return replace(other, shields=0).of_mean(dealt), replace(own, shields=0).of_mean(taken)


def lock_chance(world: World, body: Body, enemy: Body) -> float:
    """That a charge which strikes home leaves the two locked in combat."""
    if enemy.kind not in ("infantry", "walker", "titan"):
        return 0
    wiped_out = Stake(stake_of(world, enemy.group).wounds, might=0, prize=1, follows=0)
    return 1 - wiped_out.of_mean(blows(world, body, enemy, charging=True) + _SLIP)


def overwatch_harm(world: World, ours: Stance, theirs: Stance) -> float:
    if theirs.body.kind not in ("infantry", "walker") or theirs.grounded or is_locked(world, theirs.body.group):
        return 0
    return _OVERWATCH * fire_harm(world, replace(theirs, footing="hurried"), ours)


class Outlook:
    """The table as one unit sees it. The enemy is taken to share out its fire by what each target is worth."""

    def __init__(self, world: World, body: Body) -> None:
        self.world, self.body, self.stake = world, body, stake_of(world, body.group)
        enemies = [it for it in bodies(world).values() if it.side != body.side]
        self.targets = [(stance_of(world, it), stake_of(world, it.group)) for it in enemies]
        self.engaged = {it.group for it in enemies if is_locked(world, it.group)}
        self.rivals: list[tuple[Stance, float]] = []  # each enemy, with the worth of its best other target
        self._battering: dict[str, tuple[float, float]] = {}  # hull points lost, and the chance of a fall

    def survey(self) -> Sliced[None]:
        world, side = self.world, self.body.side
        friends = [it for it in units(world, side) if it.group != self.body.group and not is_locked(world, it.group)]
        others = [(stance_of(world, it), stake_of(world, it.group)) for it in friends]
        if side != ATTACKER:
            sections = [it for it in bodies(world).values() if it.kind == "section"]
            others += [(stance_of(world, it), stake_of(world, it.group)) for it in sections]
        for enemy, _ in self.targets if moves_left(world, 1 - side) else ():
            group = enemy.body.group
            if enemy.body.kind != "section" and group not in self.engaged and not world.has(group, Fleeing):
                best = max((stake.of_mean(self._menace(enemy, it)) for it, stake in others), default=0)
                self.rivals.append((enemy, best))
                yield

    def _menace(self, enemy: Stance, target: Stance) -> float:
        world, advance = self.world, advance_of(self.world, enemy.body.group)
        harm = fire_harm(world, enemy, target, advance)
        if chance := reach_chance(world, enemy, target, advance):
            dealt = blows(world, enemy.body, target.body, charging=True)
            if dealt * 2 > blows(world, target.body, enemy.body):
                harm = max(harm, harm / 2 + chance * dealt)
        return harm

    def danger(self, stance: Stance) -> float:
        """The points that the enemy's next turn should cost it there."""
        harm, stake = 0.0, self.stake
        for enemy, other in self.rivals:
            if menace := self._menace(enemy, stance):
                lure = stake.of_mean(menace) ** 2
                harm += menace * lure / (lure + other**2 + 1e-9)
        return stake.of_mean(harm + (self._shaken(stance.post) if stance.post else 0))

    def _shaken(self, post: Post) -> float:
        """The wounds that blows on its section should cost it, and the section's fall."""
        world, stake = self.world, stake_of(self.world, post.section)
        if post.section not in self._battering:
            section, lost = stance_of(world, bodies(world)[post.section]), 0.0
            baited = replace(stake, prize=stake.prize + self.stake.of(self.stake.wounds) / 2)
            for enemy, other in self.rivals if self.body.side != ATTACKER else ():
                if menace := self._menace(enemy, section):
                    lure = baited.of_mean(menace) ** 2
                    lost += menace * lure / (lure + other**2 + 1e-9)
            drills = sum(1 + bool(it.turns) for _, it in world.each(Grinding) if it.target == post.section)
            left = stake.wounds + stake.shields - drills
            self._battering[post.section] = lost, Stake(left, 0, 1, 0).of_mean(1.2 * lost) if left > 0 else 1
        lost, falls = self._battering[post.section]
        shocks = lost * _SHOCKS[post.level] * (self.body.model.save - 1) / 6 * (self.body.kind == "infantry")
        return shocks + falls * self.stake.wounds * (self.body.model.save - 1) / 5

    def worst_enemy(self, stance: Stance) -> str:
        """The one that it would most fear to show its back to."""
        harms = {
            it.body.group: self._menace(it, replace(stance, facing=bearing(it.at, stance.at))) for it, _ in self.rivals
        }
        return max((it for it in harms if harms[it]), key=harms.__getitem__, default="")

    def attack(self, stance: Stance, may_charge: bool, advance: float = 0) -> Prospect:
        """Its best use of a turn from there."""
        world, best = self.world, Prospect()
        for target, stake in self.targets:
            group = target.body.group
            harm = 0 if group in self.engaged else fire_harm(world, stance, target, advance)
            if (worth := stake.of_mean(harm)) > best.worth:
                best = Prospect(worth, group)
            if may_charge and (chance := reach_chance(world, stance, target, advance)):
                gain, loss = fight_worth(world, stance, target, stake)
                light = stake.of_mean(harm and fire_harm(world, replace(stance, footing="light"), target))
                gain = min(gain, stake.might + stake.prize - light)
                if (worth := light + chance * (gain - loss)) > best.worth:
                    locked = chance * lock_chance(world, stance.body, target.body)
                    best = Prospect(worth, group, charge=True, locked=locked)
        return best
