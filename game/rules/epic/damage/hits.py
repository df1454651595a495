"""What hits do. Nothing here touches the world, so the odds and the bots run the referee's own code."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Lookup, Modifier, Pool, Rerolling, Rolls, Total
from game.engine.events import Cue, Note
from game.geometry.shapes import Shape
from game.rules.common.wording import counted
from game.rules.epic.components import Health
from game.rules.epic.damage.faults import CRITICALS, describe
from game.rules.epic.profiles import SECTIONS, Profile, Weapon
from game.rules.epic.terrain import NO_SAVE

SHOOTING, ENGINES, ABILITIES = "epic.base.shooting", "epic.base.war-engines", "epic.base.abilities"
LOCATION = "epic.damage.allocation"
CARAPACE = 1  # its place among an Emperor's parts
ALLOCATION = (0, 0, 1, 1, 2, 3)
_ALLOCATION_NAMES = tuple(SECTIONS[index] for index in ALLOCATION)
EXPLODED = "exploded"
_D3 = parse("D3")


class Hit(Struct, frozen=True):
    macro: bool = False
    killer: str = ""
    ignores_cover: bool = False
    ignores_shields: bool = False
    disrupts: bool = False
    crossfire: bool = False
    touches: tuple[str, ...] = ()  # in close combat: those whose shields the attacker stands inside

    @property
    def fate(self) -> str:
        return "titan-killer" if self.killer else "macro" if self.macro else "killed"


def hit_by(weapon: Weapon, crossfire: bool = False) -> Hit:
    has = weapon.traits.__contains__
    return Hit(weapon.macro, weapon.killer, has("ignore-cover"), has("warp"), has("disrupt"), crossfire)


class Part(Struct, frozen=True):
    """A unit as an attack finds it."""

    id: str
    name: str
    formation: str
    profile: Profile
    start: Health


class Target(Struct, frozen=True):
    """A model: one part, or an Emperor's four."""

    parts: tuple[Part, ...]
    base: Shape
    covered: bool = False
    cover_save: int = NO_SAVE

    @property
    def body(self) -> Part:
        return self.parts[0]

    @property
    def capacity(self) -> int:
        return sum(part.profile.capacity for part in self.parts if not part.start.fate)


class Toll(Struct, frozen=True):
    """What an attack has done: new health by unit, then blast markers and losses by formation."""

    health: tuple[tuple[str, Health], ...] = ()
    markers: tuple[tuple[str, int], ...] = ()
    losses: tuple[tuple[str, int], ...] = ()


Volleyed = tuple[Hit, int, Sequence[Target]]  # so many hits, and who may take them, nearest first


def save_need(target: Target, profile: Profile, hit: Hit) -> tuple[int, int]:
    """The roll that saves, and how many tries it gets."""
    reinforced, armour = "reinforced" in profile.abilities, profile.armour or NO_SAVE
    need = armour if hit.macro or hit.ignores_cover else min(armour, target.cover_save)
    need += hit.crossfire and "thick-rear" not in profile.abilities
    tries = 0 if hit.killer or need >= NO_SAVE else reinforced + (not hit.macro)
    return need, tries


class Tally:
    """An attack's toll while it is being worked out."""

    def __init__(self, so_far: Toll | None = None) -> None:
        so_far = so_far or Toll()
        self._health = dict(so_far.health)
        self.markers = Counter(dict(so_far.markers))
        self.losses = Counter(dict(so_far.losses))

    def toll(self) -> Toll:
        markers, losses = (tuple(sorted(each.items())) for each in (self.markers, self.losses))
        return Toll(tuple(sorted(self._health.items())), markers, losses)

    def health(self, part: Part) -> Health:
        return self._health.get(part.id, part.start)

    def alive(self, target: Target) -> bool:
        return not self.health(target.body).fate

    def change(self, part: Part, **changes: object) -> None:
        self._health[part.id] = replace(self.health(part), **changes)

    def land(self, volleys: Sequence[Volleyed]) -> Rolls[None]:
        """Nearest first, and everyone takes one before anyone takes two. Macro-weapons follow, on the survivors."""
        for macro in (False, True):
            taken: dict[str, tuple[Target, list[Hit]]] = {}
            load: Counter[str] = Counter()
            for hit, count, targets in volleys:
                open_to = [target for target in targets if self.alive(target)] if hit.macro == macro else []
                for _ in range(count if open_to else 0):
                    target = min(open_to, key=lambda each: load[each.body.id] // each.capacity)
                    dealt = hit
                    if hit.killer and target.body.profile.engine and len(target.parts) == 1:
                        # Its damage is rolled now, so that later hits can go to the next war engine.
                        points = yield from self._killer_damage(hit, ENGINES)
                        dealt, load[target.body.id] = (
                            replace(hit, killer=str(points)),
                            load[target.body.id] + points - 1,
                        )
                    load[target.body.id] += 1
                    taken.setdefault(target.body.id, (target, []))[1].append(dealt)
            for target, hits in taken.values():
                yield from self.strike(target, hits)

    def strike(self, target: Target, hits: Sequence[Hit]) -> Rolls[None]:
        through = yield from self._shields(target, hits)
        shares = [through] if len(target.parts) == 1 else (yield from self._allocate(target, through))
        for part, share in zip(target.parts, shares, strict=True):
            for (hit, points), count in Counter(share).items():
                yield from self._wound(target, part, hit, points, count)

    def _allocate(self, target: Target, hits: list[tuple[Hit, int]]) -> Rolls[list[list[tuple[Hit, int]]]]:
        """Each section's hits. All are placed before any is saved, so a section may take more than would destroy it."""
        capacities = [0 if self.health(part).fate else part.profile.capacity for part in target.parts]
        shares, whole = [list[tuple[Hit, int]]() for _ in capacities], sum(capacities)
        if not whole:
            return shares
        if len(hits) > whole:
            times = len(hits) // whole
            yield Note("epic.damage.massed", f"{times * whole} of {len(hits)} hits are spread by damage capacity")
            for share, capacity in zip(shares, capacities, strict=True):
                share += hits[: times * capacity]
                hits = hits[times * capacity :]
        for (hit, points), count in Counter(hits).items():
            for index in (yield from Pool("Section hit", LOCATION, ALLOCATION, _ALLOCATION_NAMES, count)):
                part = target.parts[index] if capacities[index] else (yield from self.locate(target))
                shares[target.parts.index(part)].append((hit, points))
                if hit.killer:
                    yield Note("epic.damage.titan-killer", f"The Titan killer puts {points} damage on {part.name}")
        return shares

    def locate(self, target: Target) -> Rolls[Part]:
        if len(target.parts) == 1:
            return target.body
        entries = tuple(None if self.health(target.parts[index]).fate else index for index in ALLOCATION)
        index: int = yield from Rerolling("Section hit", LOCATION, entries, names=_ALLOCATION_NAMES).settled()
        return target.parts[index]

    def _killer_damage(self, hit: Hit, rule: str) -> Rolls[int]:
        dice = parse(hit.killer)
        return (yield from Total("Titan killer damage", rule, dice)) if dice.dice else dice.constant

    def _shields(self, target: Target, hits: Sequence[Hit]) -> Rolls[list[tuple[Hit, int]]]:
        """The hits that get through, each with its points of damage."""
        body, through, emperor = target.body, [], len(target.parts) > 1
        before = shields = self.health(body).shields
        for hit in hits:
            points = 1
            if hit.killer and body.profile.engine:
                points = yield from self._killer_damage(hit, "epic.damage.titan-killer" if emperor else ENGINES)
            stopped = 0 if hit.ignores_shields or body.id in hit.touches else min(shields, points)
            shields -= stopped
            if points > stopped:
                through.append((hit, points - stopped))
        if shields < before:
            self.change(body, shields=shields)
            kind = "power field" if body.profile.power_fields else "void shield"
            name = body.name.removesuffix("'s Chassis")
            text = f"{name} loses {counted(before - shields, kind)}"
            cues = (Cue("shield" if shields else "shield-fall", (target.base.at,), target.base.radius),)
            yield Note("epic.damage.shields" if emperor else ENGINES, f"{text}: {shields} left", "shield", cues)
        return through

    def _wound(self, target: Target, part: Part, hit: Hit, points: int, count: int) -> Rolls[None]:
        if hit.disrupts:
            self.markers[part.formation] += count
        if self.health(part).fate:
            return
        need, tries = save_need(target, part.profile, hit)
        flanked = hit.crossfire and "thick-rear" not in part.profile.abilities
        modifiers = (Modifier("Crossfire", -1, SHOOTING),) if flanked else ()
        for attempt in range(tries):
            if count and (attempt or hit.macro):
                count -= yield from Check(f"{part.name}: reinforced armour", ABILITIES, need, count, modifiers)
            elif count:
                count -= yield from Check(f"{part.name} saves", SHOOTING, need, count, modifiers)
        if count:
            yield from self.damage(target, part, points * count, hit.fate, marks=not hit.disrupts)

    def damage(
        self, target: Target, part: Part, points: int, fate: str = "killed", marks: bool = True, rule: str = ""
    ) -> Rolls[None]:
        """Damage that nothing can stop. Each point may be critical."""
        health, profile = self.health(part), part.profile
        points = min(points, profile.capacity - health.damage)
        if health.fate or points <= 0:
            return
        self.losses[part.formation] += points
        self.markers[part.formation] += points * marks
        self.change(part, damage=health.damage + points)
        rule = rule or (ENGINES if profile.engine else SHOOTING)
        if (left := profile.capacity - health.damage - points) == 0:
            yield from self.destroy(target, part, fate, rule)
            return
        cues = (Cue("hit", (target.base.at,), target.base.radius / 2),)
        yield Note(rule, f"{part.name} takes {points} damage: {left} left", "damage", cues)
        for _ in range((yield from Check("Critical hit on", ENGINES, 6, points)) if profile.critical else 0):
            if not self.health(part).fate:
                yield from self._critical(target, part, marks)

    def destroy(self, target: Target, part: Part, fate: str, rule: str) -> Rolls[None]:
        """What was left of its capacity counts as lost."""
        left = part.profile.capacity - self.health(part).damage
        self.losses[part.formation] += left
        self.markers[part.formation] += left
        self.change(part, damage=part.profile.capacity, fate=fate, faults=())
        cues = (Cue("hit" if part.profile.kind == "infantry" else "explode", (target.base.at,), target.base.radius),)
        yield Note(rule, f"{part.name} {'explodes' if fate == EXPLODED else 'is destroyed'}", "kill", cues)
        if part is target.body:
            for other in target.parts[1:]:
                if not self.health(other).fate:
                    self.losses[other.formation] += other.profile.capacity - self.health(other).damage
                    self.change(other, damage=other.profile.capacity, fate="killed", faults=())
        elif part is target.parts[CARAPACE]:
            self.change(target.body, shields=0)
            yield Note("epic.damage.shields", "The void shields are lost with the Carapace")

    def _critical(self, target: Target, part: Part, marks: bool) -> Rolls[None]:
        kind: str = part.profile.critical
        if kind == "magazine":
            yield from self.destroy(target, part, EXPLODED, ENGINES)
            return
        rule, faults = ENGINES, self.health(part).faults
        if kind == "emperor":
            kind = yield from Lookup("Critical effect", ENGINES, CRITICALS)
            rule = f"epic.critical.{kind}"
            if kind == "link" and kind in faults:
                yield Note(rule, "That link is already damaged, so the reactor suffers")
                kind, rule = "reactor", "epic.critical.reactor"
            elif kind == "targeting" and "sensorium" in part.profile.abilities and "sensorium" not in faults:
                kind = "sensorium"
        name, effect = describe(kind, part is not target.body)
        again = kind == "control" and kind in faults
        yield Note(rule, f"{part.name}: {name.lower()}{' again' if again else f' ({effect})'}", "damage")
        if kind == "structure" or again:
            extra = yield from Total("Extra damage", rule, _D3)
            yield from self.damage(target, part, extra, marks=marks, rule=rule)
        elif kind != "network" or kind not in faults:
            self.change(part, faults=(*faults, kind))
        if kind == "stagger":
            yield from self.damage(target, part, 1, marks=marks)

    def hack_down(self, targets: Sequence[Target], hits: int, rule: str) -> Rolls[None]:
        """Hits that allow no save and pass shields, as a broken formation takes. The fearless are immune."""
        for target in targets:
            part = target.body
            if hits and self.alive(target) and "fearless" not in part.profile.abilities:
                points = min(hits, part.profile.capacity - self.health(part).damage)
                hits -= points
                yield from self.damage(target, part, points, marks=False, rule=rule)
