"""Firing, from the roll to hit to the damage. Pure: geometry and modifiers are settled beforehand."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from game.dice.rolls import Check, Direction, Modifier, Pool, Rolls
from game.engine.events import Cue, Note
from game.geometry.plane import Point, bearing, step
from game.geometry.shapes import Shape
from game.rules.common.hitting import roll_hits
from game.rules.common.scatter import ARTILLERY_DIE, MISFIRE, scatter_dice
from game.rules.common.wording import counted, inches
from game.rules.titans.damage.hits import Hit
from game.rules.titans.damage.scenes import Mishap, Scene, strike, strike_squad, strike_under
from game.rules.titans.damage.troopers import TrooperVictim
from game.rules.titans.damage.victims import Victim
from game.rules.titans.shooting.barrels import Barrel

SPREAD = 4  # how far from the first model sustained fire may reach
JAM = 0
SUSTAINED_DIE = (1, 1, 2, 2, 3, JAM)
Landing = Point | Literal["dud", "burst"]


class Salvo(Struct, frozen=True, kw_only=True):
    """Like guns with the same roll to hit. `targets` may take its hits, first to last; templates catch `nearby`."""

    guns: tuple[Barrel, ...]
    firer: Victim
    shots: int
    skill: int
    need: int
    modifiers: tuple[Modifier, ...]
    hit: Hit
    aim: Point
    targets: tuple[Victim, ...]
    nearby: tuple[Victim, ...] = ()
    sustained: int = 0
    erratic: bool = False

    @property
    def gun(self) -> Barrel:
        return self.guns[0]

    @property
    def label(self) -> str:
        return self.gun.weapon.name if len(self.guns) == 1 else f"{len(self.guns)} x {self.gun.weapon.name}"

    @property
    def marker(self) -> Shape | None:
        """The template as it is first laid."""
        template, zone = self.gun.weapon.template, self.gun.zone
        if template is None:
            return None
        if not template.length:
            return template.laid(self.aim)
        return template.laid(zone.base.nearest_edge(self.aim), bearing(zone.base.at, self.aim))

    def remaining(self, scene: Scene) -> "Salvo | None":
        """Without the guns of those who have died since it was planned. None if it has no guns or no target left."""
        dead = {piece for piece, health in scene.changed if health.dead}
        guns = tuple(gun for gun in self.guns if gun.piece not in dead)
        if not guns or all(target.id in dead for target in self.targets):
            return None
        if len(guns) == len(self.guns):
            return self
        return replace(self, guns=guns, shots=self.shots * len(guns) // len(self.guns))

    def fire(self, scene: Scene) -> Rolls[Scene]:
        weapon, marker = self.gun.weapon, self.marker
        cues = tuple(Cue(weapon.animation, (gun.zone.pivot, self.aim)) for gun in self.guns)
        if marker and marker.corners:
            cues = (Cue("flame", marker.corners),)
        text = f"{self.firer.name} fires {self._in_words()} at {self.targets[0].name}"
        yield Note("titans.base.weapons", text, "action", cues, by=(self.firer.id,))
        if self.erratic and not (yield from Check("Damaged weapon works", "titans.base.vehicles", 4)):
            return scene
        if weapon.recharges:
            scene = scene.with_mishap(self._mishap(wait=1))
        if marker and marker.corners:
            others = [victim for victim in self.nearby if victim.id != self.firer.id]
            return (yield from strike_under(scene, others, marker, self.hit, None))
        if marker:
            return (yield from self._blast(scene, marker, bool((yield from self.roll_to_hit()))))
        hits, jams = yield from self.count_hits()
        if jams:
            scene = scene.with_mishap(self._mishap(wait=jams))
        return (yield from self.land_hits(scene, hits))

    def count_hits(self) -> Rolls[tuple[int, int]]:
        """For a gun with no template: its hits, and the Shooting phases for which it jams."""
        on_target = yield from self.roll_to_hit()
        if not self.sustained:
            return on_target, 0
        hits = jams = 0
        for _ in range(on_target):
            scored, jammed = yield from self._sustain()
            hits, jams = hits + scored, jams + jammed
        return hits, jams

    def roll_to_hit(self) -> Rolls[int]:
        reasons = (Modifier(f"Ballistic Skill {self.skill}", 0, "titans.base.infantry-shooting"), *self.modifiers)
        return (yield from roll_hits("Hit", "titans.base.infantry-shooting", self.need, self.shots, reasons))

    def land_hits(self, scene: Scene, hits: int) -> Rolls[Scene]:
        targets, linked = scene.living(self.targets), self.gun.weapon.linked
        if self.sustained:
            targets = [target for target in targets if target.base.within(targets[0].base, SPREAD)]
        if isinstance(self.targets[0], TrooperVictim) and linked == 1:
            return (yield from strike_squad(scene, targets, self.hit, hits))
        for _ in range(hits):
            for victim in scene.living(targets)[:1]:
                hit = (yield from victim.located(self.hit)) if linked > 1 else self.hit
                if isinstance(victim, TrooperVictim):
                    scene = yield from strike_squad(scene, [victim], hit, linked)
                else:
                    scene = yield from strike(scene, victim, hit, linked)
        return scene

    def _in_words(self) -> str:
        name = self.gun.weapon.name.lower()
        return f"its {name}" if len(self.guns) == 1 else f"{len(self.guns)} {name.removesuffix('s')}s"

    def _sustain(self) -> Rolls[tuple[int, int]]:
        rule, names = "titans.sustained.dice", tuple("Jam" if face == JAM else str(face) for face in SUSTAINED_DIE)
        dice = yield from Pool("Sustained fire", rule, SUSTAINED_DIE, names, self.sustained)
        jams = dice.count(JAM)
        if jams and self.hit.from_titan_gun:
            jams -= 1
            yield Note("titans.sustained.first-jam", "A Titan's first Jam is only a miss")
        jammed = f", and the weapon jams for {counted(jams, 'Shooting phase')}" if jams else ""
        yield Note(rule, f"{counted(sum(dice), 'hit') if any(dice) else 'No hits'}{jammed}")
        return sum(dice), jams

    def _blast(self, scene: Scene, marker: Shape, on_target: bool) -> Rolls[Scene]:
        landing = self.aim if on_target else (yield from scatter(marker, self.hit.range))
        if landing == "dud":
            return scene
        if burst := landing == "burst":
            landing = self.gun.zone.pivot
            inside = replace(self.hit, close=True, location=self.gun.armed.location)
            scene = yield from strike(scene.with_mishap(self._mishap(lost=True)), self.firer, inside)
            caught = [victim for victim in self.nearby if victim.id != self.firer.id]
        else:
            caught = list(self.nearby)
        assert isinstance(landing, tuple)
        yield Note("titans.base.templates", "", cues=(Cue("blast", (landing,), marker.radius),))
        if burst and not any(victim.base.touches(Shape(landing, marker.radius)) for victim in caught):
            return scene
        aimed_at = self.targets[0].id if on_target else ""
        return (yield from strike_under(scene, caught, Shape(landing, marker.radius), self.hit, landing, aimed_at))

    def _mishap(self, wait: int = 0, lost: bool = False) -> Mishap:
        return Mishap(self.gun.piece, self.gun.armed.mount.id, wait, lost)


def scatter_reach(gap: float) -> float:
    return min(max(ARTILLERY_DIE), gap / 2)


def scatter(marker: Shape, gap: float) -> Rolls[Landing]:
    """Where a marker that missed comes down. It never strays more than half the range."""
    rule = "titans.blast.scatter"
    shows_hit, strays = yield from scatter_dice(rule)
    if strays == MISFIRE:
        text = "The shell bursts in the weapon, and wrecks it" if shows_hit else "The shell is a dud"
        yield Note("titans.blast.malfunction", text, "damage" if shows_hit else "plain")
        return "burst" if shows_hit else "dud"
    length = min(strays, scatter_reach(gap))
    landing = step(marker.at, (yield from Direction("Direction", rule)), length)
    yield Note(rule, f"It scatters {inches(length)}", cues=(Cue("scatter", (marker.at, landing), marker.radius),))
    return landing
