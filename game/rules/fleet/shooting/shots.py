"""Each weapon's attack, as a pure generator from one scene to the next."""

from collections.abc import Sequence

from msgspec import Struct

from game.dice.rolls import Check, Direction, Modifier, Rolls
from game.engine.events import Cue, Effect, Note
from game.geometry.plane import Point, step
from game.geometry.shapes import Shape
from game.rules.common.scatter import MISFIRE, scatter_dice
from game.rules.common.wording import counted, inches
from game.rules.fleet.damage.hits import RULE as DAMAGE_RULE
from game.rules.fleet.damage.hits import bubble_left, pierce, strike, warn
from game.rules.fleet.damage.scenes import Scene, Spent
from game.rules.fleet.orders import RULE as ORDERS_RULE
from game.rules.fleet.profiles import Kind
from game.rules.fleet.shooting.gunnery import (
    COLUMNS,
    LANCE_NEED,
    Solution,
    hits_beyond,
    roll_hits,
    shift_words,
    solve_firepower,
    solve_lances,
)
from game.rules.fleet.shooting.guns import SPECIAL_RULE, Gun
from game.rules.fleet.shooting.sightings import Sighting

SCATTER_RULE = "fleet.annihilator.scatter"
_EFFECTS: dict[Kind, Effect] = {
    "battery": "broadside",
    "lance": "lance",
    "hullgrinder": "gatling",
    "inferno": "plasma",
    "deathburner": "melta",
}


class Shot(Struct, frozen=True):
    """`nearby` are all that a cannon's template could reach, or that a Deathburner would splash."""

    gun: Gun
    firer: str  # its name
    source: Point
    target: Sighting
    nearby: tuple[Sighting, ...] = ()

    def solution(self, scene: Scene, seen: Sighting | None = None) -> Solution:
        seen, gun = seen or self.target, self.gun
        now = scene.of(seen.victim)
        if gun.weapon.kind == "lance":
            return solve_lances(seen, now, gun.strength)
        if gun.weapon.kind == "deathburner" and seen is not self.target:
            return solve_firepower(seen, now, gun.weakened(gun.weapon.splash), by_range=False)
        return solve_firepower(seen, now, gun.strength, by_range=not gun.weapon.is_cannon)

    @property
    def template(self) -> Shape:
        return Shape(self.target.victim.base.at, self.gun.weapon.blast)

    def fire(self, scene: Scene) -> Rolls[Scene]:
        gun, victim = self.gun, self.target.victim
        if scene.called_off:
            return scene
        # A cannon's shell is on its way whatever has become of the target.
        if not (gun.weapon.is_cannon or scene.of(victim).hull.hits):
            return scene
        cue = Cue(_EFFECTS.get(gun.weapon.kind, "shell"), (self.source, victim.base.at))
        text = f"{self.firer} fires {gun.name} at {victim.name}"
        yield Note(gun.rule, text, "action", (cue,), gun.halvings, by=(gun.ship,))
        if gun.weapon.is_cannon:
            return (yield from self._shell(scene))
        scene, hits = yield from self._attack(scene, self.target)
        if hits and gun.weapon.kind == "deathburner" and not victim.is_ordnance:
            text = f"It splashes {counted(len(self.nearby), 'ship')} within {inches(gun.weapon.blast)}"
            yield Note(gun.rule, text, cues=(Cue("blast", (victim.base.at,), gun.weapon.blast),))
            scene = yield from self._attack_all(scene, self.nearby)
        return scene

    def land(self) -> Rolls[tuple[Shape | None, str]]:
        """Where a cannon's template ends up, if anywhere, and a word for how."""
        template = self.template
        shows_hit, strays = yield from scatter_dice(SCATTER_RULE)
        if strays == MISFIRE and shows_hit:
            yield Note("fleet.annihilator.jam", f"{self.gun.name} jams, and will take an extra turn to reload")
            return None, "Jam"
        if strays == MISFIRE:
            yield Note("fleet.annihilator.dud", "The shell is a dud")
            return None, "Dud"
        if shows_hit:
            yield Note(SCATTER_RULE, "The shell is on target")
            return template, "On target"
        landing = step(template.at, (yield from Direction("Direction", SCATTER_RULE)), strays)
        cue = Cue("scatter", (template.at, landing), template.radius)
        yield Note(SCATTER_RULE, f"The shell scatters {inches(strays)}", cues=(cue,))
        return Shape(landing, template.radius), ""

    def _shell(self, scene: Scene) -> Rolls[Scene]:
        template, how = yield from self.land()
        if template:
            caught = [
                seen for seen in self.nearby if template.touches(seen.victim.base) and scene.of(seen.victim).hull.hits
            ]
            text = f"It bursts over {', '.join(seen.victim.name for seen in caught) or 'empty space'}"
            yield Note(self.gun.rule, text, cues=(Cue("blast", (template.at,), template.radius),))
            scene = yield from self._attack_all(scene, caught)
        yield Spent(self.gun.id, how == "Jam")
        return scene

    def _attack_all(self, scene: Scene, caught: Sequence[Sighting]) -> Rolls[Scene]:
        for seen in caught:
            if scene.of(seen.victim).hull.hits:
                scene, _ = yield from self._attack(scene, seen)
        return scene

    def _attack(self, scene: Scene, seen: Sighting) -> Rolls[tuple[Scene, int]]:
        gun, victim, solution = self.gun, seen.victim, self.solution(scene, seen)
        if solution.dice:
            danger = hits_beyond(solution.dice, solution.need, gun.locked_on, protection(scene, seen))
            if gun.weapon.kind == "hullgrinder":  # one time in six, nothing stops it
                danger += (hits_beyond(solution.dice, solution.need, gun.locked_on) - danger) / 6
            warned = yield from warn(scene, victim, danger)
            if warned is not scene:  # bracing ends All Ahead Full, and with it a holofield's second shift
                scene, solution = warned, self.solution(warned, seen)
        modifiers = solution.shifts
        if solution.column is not None:
            shifts = tuple(Modifier(f"{shift.label}: {shift_words(shift)}", 0, shift.rule) for shift in modifiers)
            dice = counted(solution.dice, "die", "dice")
            text = f"{victim.name}: {solution.target.lower()}, column {COLUMNS[solution.column]}, {dice}"
            yield Note(gun.rule, text, modifiers=shifts)
            modifiers = ()
        if not solution.dice:
            return scene, 0
        burrows = gun.weapon.kind == "hullgrinder" and (yield from Check("Burrows through shields on", gun.rule, 6))
        again = Modifier("Lock On", 0, SPECIAL_RULE if gun.is_special else ORDERS_RULE) if gun.locked_on else None
        hits = yield from roll_hits(gun.rule, solution.dice, solution.need, modifiers, again)
        if burrows and hits:
            yield Note(gun.rule, f"The hullgrinders pass the shields of {victim.name}")
            return (yield from pierce(scene, victim, hits)), hits
        return (yield from strike(scene, victim, hits, self.source, seen.bubbles)), hits


def protection(scene: Scene, seen: Sighting) -> int:
    """How many hits bubbles and shields can still take."""
    return seen.victim.shields_up(scene.of(seen.victim)) + sum(bubble_left(scene, host) for host in seen.bubbles)


def explosion(scene: Scene, caught: Sequence[Sighting], strength: int, source: Point) -> Rolls[Scene]:
    """Nobody aims it, so fields that spoil aim do not help."""
    for seen in caught:
        if scene.of(seen.victim).hull.hits:
            scene = yield from warn(
                scene, seen.victim, hits_beyond(strength, LANCE_NEED, False, protection(scene, seen))
            )
            hits = yield from Check(f"Blast on {seen.victim.name}: to hit", DAMAGE_RULE, LANCE_NEED, strength)
            scene = yield from strike(scene, seen.victim, hits, source, seen.bubbles)
    return scene
