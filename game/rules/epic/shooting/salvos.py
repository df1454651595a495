"""A formation's fire with all its geometry settled: what is left is dice."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression
from game.dice.rolls import Modifier, Rolls, Total
from game.engine.events import Cue, Note
from game.geometry.plane import Point
from game.rules.common.hitting import modified, roll_hits
from game.rules.common.wording import counted
from game.rules.epic.damage.hits import SHOOTING, Hit, Tally, Target, Toll, Volleyed
from game.rules.epic.profiles import BarrageRow
from game.rules.epic.shooting import barrages

COVER = Modifier("Cover", -1, SHOOTING)
SENSORIUM, LYSANDER = "epic.sensorium", "epic.warmonger.lysander"


class Salvo(Struct, frozen=True):
    """Direct fire by weapons of one kind."""

    label: str
    rule: str
    value: str  # "AP5+"
    need: int
    shots: Expression
    modifiers: tuple[Modifier, ...]
    hit: Hit
    targets: tuple[Target, ...]

    def throw(self) -> Rolls[Volleyed]:
        shots = (
            (yield from Total(f"{self.label} shots", self.rule, self.shots)) if self.shots.dice else self.shots.constant
        )
        need = modified(self.need, self.modifiers)
        return (
            self.hit,
            (yield from roll_hits(f"{self.label} {self.value}, hits on", self.rule, need, shots, self.modifiers)),
            self.targets,
        )


class Barrage(Struct, frozen=True):
    """`centres` and `nearby` are for the most points that it could roll."""

    label: str
    rule: str
    points: Expression
    table: tuple[BarrageRow, ...]
    modifiers: tuple[Modifier, ...]
    hit: Hit
    centres: tuple[Point, ...]
    nearby: tuple[Target, ...]
    aimed_at: str

    def row(self, points: int) -> BarrageRow:
        return next((row for row in self.table if points <= row.points), self.table[-1])

    def modifiers_on(self, formation: str) -> tuple[Modifier, ...]:
        """A Sensorium or a Lysander helps against one formation only."""
        marked = formation == self.aimed_at
        return tuple(each for each in self.modifiers if marked or each.rule not in (SENSORIUM, LYSANDER))

    def groups(self, row: BarrageRow) -> dict[tuple[str, int, bool, str], list[tuple[Target, int]]]:
        """Those under the templates, with their attacks, by formation, hit value and cover; each war engine apart."""
        groups: dict[tuple[str, int, bool, str], list[tuple[Target, int]]] = {}
        for target in self.nearby:
            if attacks := barrages.attacks_on(self.centres[: row.templates + 1], target.base, target.capacity):
                soft = target.body.profile.kind in ("infantry", "light-vehicle")
                key = (
                    target.body.formation,
                    row.ap if soft or self.hit.macro else row.at,
                    target.covered and not self.hit.ignores_cover,
                    target.body.id * target.body.profile.engine,
                )
                groups.setdefault(key, []).append((target, attacks))
        return groups

    def throw(self, under_fire: Counter[str]) -> Rolls[list[Volleyed]]:
        points = (
            (yield from Total("Barrage points", self.rule, self.points)) if self.points.dice else self.points.constant
        )
        row, hits = self.row(points), list[Volleyed]()
        cues = tuple(Cue("blast", (centre,), barrages.TEMPLATE.radius) for centre in self.centres[: row.templates + 1])
        yield Note(barrages.RULE, f"{self.label}: {points}BP, {counted(len(cues), 'template')}", cues=cues)
        for (formation, need, covered, _), under in self.groups(row).items():
            modifiers, count = self.modifiers_on(formation) + (COVER,) * covered, sum(attacks for _, attacks in under)
            targets, name = [each for each, _ in under], under[0][0].body.name.removesuffix("'s Chassis")
            label = f"Barrage on {name if len(targets) == 1 else counted(len(targets), 'unit')}, hits on"
            hit = self.hit if formation == self.aimed_at else replace(self.hit, crossfire=False)
            hits.append(
                (hit, (yield from roll_hits(label, self.rule, modified(need, modifiers), count, modifiers)), targets)
            )
            under_fire[formation] = 1 + row.markers
        return hits


class Outcome(Struct, frozen=True):
    toll: Toll = Toll()
    under_fire: tuple[tuple[str, int], ...] = ()  # the blast markers that are not for damage


class Fire(Struct, frozen=True):
    """All of one formation's shooting at another."""

    target: str
    salvos: tuple[Salvo, ...]
    barrage: Barrage | None = None
    crossfire: bool = False

    @property
    def targets(self) -> list[Target]:
        return [
            *(self.barrage.nearby if self.barrage else ()),
            *(each for salvo in self.salvos for each in salvo.targets),
        ]

    def resolve(self, tally: Tally) -> Rolls[Outcome]:
        under_fire, hits = Counter({self.target: 1}), list[Volleyed]()
        if self.barrage:
            hits += yield from self.barrage.throw(under_fire)
        for salvo in self.salvos:
            hits.append((yield from salvo.throw()))
        yield from tally.land(hits)
        struck = {part.formation for each in self.targets if each.body.formation == self.target for part in each.parts}
        if self.crossfire and any(tally.losses[formation] for formation in struck):
            under_fire[self.target] += 1
            yield Note(SHOOTING, "Crossfire: the first kill brings an extra blast marker")
        return Outcome(tally.toll(), tuple(sorted(under_fire.items())))
