"""What may be shot: range, sight, and the shelter of the walls."""

from collections.abc import Sequence

import shapely
from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import group_of, name_of
from game.engine.decisions import Refusal
from game.engine.overlays import Outline, Trail
from game.engine.world import World
from game.geometry.arcs import Verdict
from game.geometry.havens import ANY_HEIGHT, Haven, Screen
from game.geometry.plane import Point, distance, distance_to_segment
from game.geometry.shapes import Shape, polygon
from game.geometry.sight import Obstacle
from game.rules.common.wording import inches
from game.rules.siege.components import Post, Section, Zooming
from game.rules.siege.damage.toll import SHOOTING
from game.rules.siege.fortress.garrisons import besiegers
from game.rules.siege.fortress.layout import area, impact_on, in_fortress, is_within, section_at, standing, walls
from game.rules.siege.models import Body, is_locked, units
from game.rules.siege.profiles import Weapon
from game.rules.siege.shooting.barrels import Barrel, eye_level
from game.rules.siege.terrain import solids

SHELTER = "siege.shelter"
_TRIED = 6  # of a hidden unit's models, spread from nearest to furthest


class Sighting(Struct, frozen=True):
    """The nearest model that a gun can fire at. `piece` is empty for a spot on the ground."""

    piece: str
    at: Point
    range: float


def obstacles(world: World) -> list[Obstacle]:
    buildings = [it for side in (0, 1) for it in units(world, side) if it.kind == "building"]
    blocks = [Obstacle(it.group, name_of(world, it.group), it.bases[it.first], it.model.height) for it in buildings]
    return [*walls(world), *solids(world), *blocks]


def is_indirect(weapon: Weapon) -> bool:
    return "bombard" in weapon.rules or "barrage" in weapon.rules


def fires_from_within(world: World, group: str, gun: Barrel) -> bool:
    return gun.via != "siege.keyholes.fire" and (is_within(world, gun.zone.pivot) or world.has(group, Post))


def barred_ground(world: World, group: str, gun: Barrel) -> tuple[Obstacle, ...]:
    """For overlays: what the walls shelter from this gun at any height, and light artillery's band behind them."""
    fortress, barred = area(world), list[Obstacle]()
    if not is_indirect(gun.weapon) and not fires_from_within(world, group, gun):
        barred += [Screen(wall.id, wall.name, wall.shape, ANY_HEIGHT, fortress) for wall in walls(world)]
    if gun.weapon.dead_ground:
        near = shapely.union_all([wall.shape.grown(gun.weapon.dead_ground) for wall in walls(world)])
        masonry = shapely.union_all([wall.shape.polygon for wall in walls(world)])
        for part in shapely.get_parts((near & fortress.polygon) - masonry):
            if part.area:
                outline = polygon(part.simplify(0.005).exterior.coords[:-1])
                barred.append(Haven("dead-ground", "the ground close behind the wall", outline, ANY_HEIGHT))
    return tuple(barred)


class Survey:
    """One unit's view of one target: a unit, a point `at` a section, or with no `target` a spot on the ground."""

    def __init__(self, world: World, stand: Body, target: Body | None, at: Point | None = None) -> None:
        self.world, self.stand, self.target = world, stand, target
        self.name = name_of(world, target.group) if target else "That spot"
        self.post = world.find(target.group, Post) if target else None
        self.flying = target is not None and world.has(target.group, Zooming)
        self.section = world.find(target.group, Section) if target else None
        self.at = impact_on(self.section, stand.at, at) if self.section else at
        self.marks: dict[str, tuple[Shape, float]]
        if target and not self.section:
            nearest_first = sorted(target.bases, key=lambda piece: distance(target.bases[piece].at, stand.at))
            self.marks = {piece: (target.bases[piece], eye_level(world, target, piece)) for piece in nearest_first}
        else:
            assert self.at is not None
            height = self.section.height / 2 if self.section else 0.1
            self.marks = {target.first if target else "": (Shape(self.at, 0), height)}
        centre, spread = (target.at, target.radius) if target else (self.at or stand.at, 0)
        margin = max(stand.radius + (6 if world.has(stand.group, Post) or besiegers(world) else 0), spread)
        self.near = [
            it
            for it in obstacles(world)
            if distance_to_segment(it.shape.at, stand.at, centre) <= it.shape.radius + margin
        ]
        self.ramparts = [replace(it, height=ANY_HEIGHT) if it.id in standing(world) else it for it in self.near]

    def sight(self, gun: Barrel) -> Sighting | Refusal:
        if gun.rivals:
            ours = [piece for piece in gun.rivals if piece in self.marks]
            if not ours:
                return Refusal("siege.keyholes.duel", "Models that share a keyhole can shoot only at each other.")
            return Sighting(ours[0], self.marks[ours[0]][0].at, 1)
        if refusal := self._forbidden(gun):
            return refusal
        pieces = self._exposed(gun)
        if not pieces:
            text = (
                "is inside, and safe until the section is damaged" if self.post else "is at the keyholes, out of reach"
            )
            return Refusal("siege.keyholes.safe", f"{self.name} {text}.")
        pieces.sort(key=lambda piece: distance(self.marks[piece][0].at, gun.zone.pivot))
        fault = None
        for piece in pieces[:: 1 + len(pieces) // (_TRIED + 1)]:
            verdict = self._judge(gun, piece)
            if verdict.fault is None:
                return self._spared(gun) or Sighting(piece, self.marks[piece][0].at, verdict.range)
            fault = fault or (piece, verdict)
            if verdict.fault == "too far":
                break
        assert fault is not None
        return self._explain(gun, *fault)

    def reachable(self, guns: Sequence[Barrel]) -> list[str]:
        """The models that these guns' wounds can fall on, nearest first."""
        if guns[0].rivals:
            return [piece for piece in self.marks if any(piece in gun.rivals for gun in guns)]
        return [piece for piece in self._exposed(guns[0]) if any(not self._judge(gun, piece).fault for gun in guns)]

    def is_unseen(self, gun: Barrel) -> bool:
        """Whether an indirect shot is fired blind."""
        blocks = {piece: self.ramparts if self._is_sheltered(gun, piece) else self.near for piece in self.marks}
        return all(gun.zone.judge(*mark, blocks[piece]).fault for piece, mark in self.marks.items())

    def _exposed(self, gun: Barrel) -> list[str]:
        if self.post and self.post.level == "inside":
            inside = (
                fires_from_within(self.world, self.stand.group, gun)
                and not is_indirect(gun.weapon)
                and gun.via != "siege.keyholes.attackers"
            )
            return list(self.marks) if inside else []
        hugging = besiegers(self.world) if in_fortress(self.world, self.stand) else {}
        return [piece for piece in self.marks if piece not in hugging]

    def _forbidden(self, gun: Barrel) -> Refusal | None:
        weapon = gun.weapon
        if self.target is None and "free-aim" not in weapon.rules:
            return Refusal("siege.artillery.aim", f"The {weapon.name} must be aimed at an enemy.")
        if self.flying and weapon.is_area:
            return Refusal("siege.base.flyers", "Blasts and templates cannot hit a zooming flyer.")
        return None

    def _is_sheltered(self, gun: Barrel, piece: str) -> bool:
        behind = is_within(self.world, self.marks[piece][0].at) and not (self.post or self.flying or self.section)
        return behind and not fires_from_within(self.world, self.stand.group, gun)

    def _judge(self, gun: Barrel, piece: str) -> Verdict:
        blocks = () if is_indirect(gun.weapon) else self.ramparts if self._is_sheltered(gun, piece) else self.near
        return gun.zone.judge(*self.marks[piece], blocks)

    def _spared(self, gun: Barrel) -> Refusal | None:
        reach = gun.weapon.dead_ground
        if not reach or self.section or self.post or (self.at and section_at(self.world, self.at)):
            return None
        inside = [base for base, _ in self.marks.values() if is_within(self.world, base.at)]
        if close := next(
            (wall for wall in walls(self.world) for base in inside if base.within(wall.shape, reach)), None
        ):
            text = f"Light artillery cannot fire at anything within {inches(reach)} behind a wall."
            return Refusal("siege.artillery.light", text, (Outline("fault", close.shape),))
        return None

    def _explain(self, gun: Barrel, piece: str, verdict: Verdict) -> Refusal:
        weapon, zone = gun.weapon, gun.zone
        line, rule = Trail("fault", (zone.pivot, verdict.seen)), weapon.rule or SHOOTING
        if verdict.fault == "too far":
            return Refusal(
                rule, f"{self.name} is {inches(verdict.range)} away; the range is {inches(zone.long)}.", (line,)
            )
        if verdict.fault == "too close":
            text = f"{self.name} is {inches(verdict.range)} away; the minimum range is {inches(zone.minimum)}."
            return Refusal(rule, text, (line,))
        post = self.world.find(self.stand.group, Post)
        if verdict.blocker is None and post and post.level == "inside" and not gun.via:
            return Refusal("siege.keyholes.fire", f"No keyhole that looks that way has room for the {weapon.name}.")
        if verdict.blocker is None:
            return Refusal(
                gun.via or rule, f"{self.name} is outside the arc of fire.", (Trail("fault", zone.arc_edges()),)
            )
        marks = (line, Outline("fault", verdict.blocker.shape))
        if self._is_sheltered(gun, piece) and verdict.blocker.id in standing(self.world):
            return Refusal(SHELTER, f"{self.name} is sheltered by {verdict.blocker.name}.", marks)
        return Refusal(SHOOTING, f"{self.name} is hidden by {verdict.blocker.name}.", marks)


def cannot_target(world: World, stand: Body, target: Body) -> Refusal | None:
    name = name_of(world, group_of(world, target.first))
    if target.side == stand.side:
        return Refusal(SHOOTING, f"{name} is on your own side.")
    if (post := world.find(stand.group, Post)) and post.section == target.group:
        return Refusal(SHOOTING, "A unit cannot shoot at the section that it stands on.")
    if is_locked(world, target.group):
        return Refusal("siege.base.assault", f"{name} is locked in combat, and cannot be shot at.")
    return None
