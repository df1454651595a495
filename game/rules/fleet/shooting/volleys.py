"""Several guns at one target: which of them fire, in what order, and what may come of it."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from game.dice.rolls import Against, Rolls
from game.engine.components import Placement, name_of
from game.engine.decisions import Refusal
from game.engine.overlays import Trail
from game.engine.views import Mood
from game.engine.world import World
from game.geometry.plane import TOLERANCE, bearing, distance, turn
from game.rules.common.scatter import ARTILLERY_DIE
from game.rules.fleet.damage.scenes import Scene, Victim
from game.rules.fleet.profiles import Kind
from game.rules.fleet.ships import afloat, at_of, disc_of, is_crippled, salvoes
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.shooting.shots import Shot
from game.rules.fleet.shooting.sightings import TARGET_RULE, Sighting, cannot_target, sight

# Hullgrinders go first, while there are shields to pass; lances go last, when there are none to waste them on.
_ORDER: tuple[Kind, ...] = ("hullgrinder", "battery", "deathburner", "annihilator", "inferno", "lance", "torpedoes")
OUTCOMES: tuple[tuple[str, Mood], ...] = (
    ("No effect", "plain"),
    ("Shields only", "shield"),
    ("1 damage", "damage"),
    ("2 damage or more", "damage"),
    ("Crippled", "damage"),
    ("Destroyed", "kill"),
    ("Fails its test", "plain"),
)


class Volley(Struct, frozen=True):
    """`test` is the roll that it needs in order to ignore a nearer enemy."""

    shots: tuple[Shot, ...]
    left_out: tuple[Refusal, ...] = ()
    test: Against | None = None

    @property
    def target(self) -> Sighting:
        return self.shots[0].target

    @property
    def victims(self) -> dict[str, Victim]:
        seen = [each for shot in self.shots for each in (shot.target, *shot.nearby)]
        return {victim.id: victim for each in seen for victim in (each.victim, *each.bubbles)}

    def steps(self) -> list[Callable[[Scene], Rolls[Scene]]]:
        return [*([self._take_test] if self.test else []), *(shot.fire for shot in self.shots)]

    def outcome(self, scene: Scene) -> int:
        """An index into OUTCOMES."""
        if scene.called_off:
            return 6
        drained = any(scene.of(host).drained > host.start.drained for host in self.target.bubbles)
        return harm_done(self.target.victim, scene) or int(drained)

    def _take_test(self, scene: Scene) -> Rolls[Scene]:
        assert self.test is not None
        return scene if (yield from self.test) else Scene(called_off=True)


def harm_done(victim: Victim, scene: Scene) -> int:
    """An index into OUTCOMES."""
    before, after = victim.start, scene.of(victim)
    if not after.hull.hits:
        return 5
    if is_crippled(victim.profile, after.hull) and not is_crippled(victim.profile, before.hull):
        return 4
    if lost := before.hull.hits - after.hull.hits:
        return 1 + min(lost, 2)
    return int(after != before)


def firing_order(gun: Gun) -> int:
    return _ORDER.index(gun.weapon.kind)


def plan_volley(world: World, guns: Sequence[Gun], target: str, reorder: bool = True) -> Volley | Refusal:
    """One ship's guns fire together, so its own blast markers do not spoil the volley."""
    refusals = [cannot_target(world, gun, target) for gun in guns]
    able = [gun for gun, refusal in zip(guns, refusals, strict=True) if refusal is None]
    left_out = tuple(filter(None, refusals))
    if not able:
        return _why_none_bear(world, dict(zip(guns, left_out, strict=True)), target)
    if reorder:
        able.sort(key=firing_order)
    ship = able[0].ship
    seen, name, source = sight(world, ship, target), name_of(world, ship), at_of(world, ship)
    return Volley(tuple(Shot(gun, name, source, seen, _nearby(world, gun, seen)) for gun in able), left_out)


def _why_none_bear(world: World, refusals: Mapping[Gun, Refusal], target: str) -> Refusal:
    """The reason of the gun that comes nearest to having a shot."""
    first = next(iter(refusals))
    place = world.get(first.ship, Placement)
    towards, zones = bearing(place.at, at_of(world, target)), {gun: gun.zone(place) for gun in refusals}
    facing = [gun for gun, zone in zones.items() if abs(turn(zone.facing, towards)) <= zone.width / 2 + TOLERANCE]
    if facing or len(refusals) == 1:
        return refusals[max(facing, key=lambda gun: gun.weapon.range, default=first)]
    edges = tuple(dict.fromkeys(Trail("fault", zone.arc_edges()) for zone in zones.values()))
    return Refusal(TARGET_RULE, f"{name_of(world, target)} is outside the arc of every gun that is ready.", edges)


def _nearby(world: World, gun: Gun, target: Sighting) -> tuple[Sighting, ...]:
    aim, blast, caught = target.victim.base.at, gun.weapon.blast, []
    if gun.weapon.is_cannon:
        reach = blast + max(ARTILLERY_DIE) + TOLERANCE
        pieces = (*afloat(world), *salvoes(world))
        caught = [piece for piece in pieces if disc_of(world, piece).distance_to(aim) <= reach]
    elif blast and not target.victim.is_ordnance:
        others = (ship for ship in afloat(world) if ship not in (gun.ship, target.victim.id))
        caught = [ship for ship in others if distance(at_of(world, ship), aim) <= blast + TOLERANCE]
    return tuple(target if piece == target.victim.id else sight(world, gun.ship, piece) for piece in caught)


def fire_all(volley: Volley) -> Rolls[Scene]:
    scene = Scene()
    for shot in volley.shots:
        scene = yield from shot.fire(scene)
    return scene
