"""The Shooting phase: pick a unit, then its targets."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Footprint, Member, Placement, active_side, base_of, name_of, side_of
from game.engine.decisions import Dial, Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Overlay
from game.engine.turns import EachOnce, Procedure
from game.engine.views import Preview
from game.engine.world import World, traced
from game.geometry.plane import Point, distance
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.common.wording import counted
from game.rules.titans.components import Arms, HasFired, SpentMounts, Stricken, Titan
from game.rules.titans.damage.locations import locations
from game.rules.titans.models import bases, centre_of, codex, enemy_bases, on_table, standing, unit_option, words
from game.rules.titans.sheets import weapon_summary
from game.rules.titans.shooting.barrels import ALL, Barrel, group_barrels, must_hold_fire, ready_barrels, unready
from game.rules.titans.shooting.previews import arc_marks, preview_volley
from game.rules.titans.shooting.targets import RULE, no_target
from game.rules.titans.shooting.volleys import Orders, Volley, fire_volley, firing_order, plan_volley

HOLD, LATER, ANYWHERE = "hold", "later", "anywhere"
_NEAR_ENOUGH = 1.5  # a click this close to an enemy means that enemy


class Shoot(Place):
    def __init__(self, world: World, group: str, has_fired: bool) -> None:
        self.world = world
        self.ready = ready_barrels(world, group)
        self._plans: dict[object, Volley | Refusal] = {}
        exits = [*[Option(LATER, "Another unit")] * has_fired, Option(HOLD, "Hold fire")]
        super().__init__(
            side_of(world, group),
            f"choose a target for {name_of(world, group)}",
            rule=RULE,
            subject=group,
            exits=exits,
            dials=[dial for dial in (self._weapons(group), self._locations(group), self._bursts()) if dial],
        )

    def guns(self, settings: Settings) -> list[Barrel]:
        battery = self.setting(settings, "weapon")
        return [gun for gun in self.ready if battery in (ALL, gun.battery)]

    def plan(self, answer: Spot) -> Volley | Refusal:
        world, target, settings = self.world, answer.piece, answer.settings
        if target is None or not (world.has(target, Member) and world.has(target, Placement)):
            return Refusal(RULE, "Choose an enemy model on the table.")
        key = (target, *sorted(settings.items()))
        if key not in self._plans:
            aimed, dice = self.setting(settings, "aim"), self.setting(settings, "dice")
            orders = Orders(aimed="" if aimed == ANYWHERE else aimed, most_dice=int(dice or 6))
            self._plans[key] = plan_volley(world, firing_order(world, self.guns(settings), target), target, orders)
        return self._plans[key]

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        enemies = enemy_bases(self.world, self.subject)
        if piece not in enemies:
            piece = min(enemies, key=lambda enemy: enemies[enemy].distance_to(cursor), default=None)
            if piece is None or enemies[piece].distance_to(cursor) > _NEAR_ENOUGH:
                return None
        return Spot(piece=piece, settings=dict(settings))

    def refuse(self, answer: Spot) -> Refusal | None:
        plan = self.plan(answer)
        return plan if isinstance(plan, Refusal) else None

    def foresee(self, answer: Spot) -> Preview:
        plan = self.plan(answer)
        if isinstance(plan, Refusal):
            return (
                Preview(target=answer.piece or "") if answer.piece in bases(self.world, 1 - self.player) else Preview()
            )
        return preview_volley(self.world, plan)

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        # Dead ground depends on the target's height; the shortest enemy shows the most of it.
        enemies = enemy_bases(self.world, self.subject)
        shortest = min(enemies, key=lambda enemy: self.world.get(enemy, Footprint).height, default=None)
        return arc_marks(self.world, self.guns(settings), shortest)

    def ideas(self) -> Sequence[Spot]:
        world, here = self.world, centre_of(self.world, self.subject)
        groups = on_table(world, 1 - self.player)
        targets = [min(standing(world, group), key=lambda p: distance(base_of(world, p).at, here)) for group in groups]
        aims = [option.id for dial in self.dials if dial.id == "aim" for option in dial.options[1:3]]
        batteries = list(dict.fromkeys(gun.battery for gun in self.ready))
        return [
            *(Spot(piece=target) for target in targets),
            *(Spot(piece=target, settings={"weapon": batteries[-1]}) for target in targets),
            *(Spot(piece=t, settings={"aim": aim}) for t in targets if world.has(t, Titan) for aim in aims),
        ]

    def _weapons(self, group: str) -> Dial:
        options = {}
        for gun in sorted(group_barrels(self.world, group), key=lambda gun: -gun.weapon.strength):
            count = sum(other.battery == gun.battery for other in self.ready)
            label = f"{count} x {gun.label}" if count > 1 else gun.label
            refusal = None if count else unready(self.world, gun)
            options[gun.battery] = Option(gun.battery, label, weapon_summary(gun.weapon), refusal=refusal)
        return Dial("weapon", "Weapon", (Option(ALL, "Everything", "All that bear on the target"), *options.values()))

    def _locations(self, group: str) -> Dial | None:
        titans = [
            enemy for enemy in on_table(self.world, 1 - side_of(self.world, group)) if self.world.has(enemy, Titan)
        ]
        names = ["body", "legs", *(place.id for titan in titans for place in locations(self.world, titan))]
        options = [Option(name, words(name).capitalize()) for name in dict.fromkeys(names)]
        return Dial("aim", "Aim at a location (-1)", (Option(ANYWHERE, "Anywhere"), *options)) if titans else None

    def _bursts(self) -> Dial | None:
        most = max(gun.weapon.sustained for gun in self.ready)
        options = (Option(str(count), f"Up to {count}" if count > 1 else "1") for count in range(most, 0, -1))
        return Dial("dice", "Sustained fire dice", tuple(options)) if most > 1 else None


@traced
def cannot_shoot(world: World, group: str) -> Refusal | None:
    """Why a unit on the table has no shot now."""
    if refusal := must_hold_fire(world, group):
        return refusal
    name, rule, ready = name_of(world, group), "titans.base.weapons", ready_barrels(world, group)
    if world.has(group, Acted):
        return Refusal(rule, f"{name} has held its fire.")
    if ready:
        return no_target(world, group)
    reasons = [why for gun in group_barrels(world, group) if (why := unready(world, gun))]
    if not reasons:
        return Refusal(rule, f"{name} has no gun.")
    return Refusal(reasons[0].rule, f"{name} has nothing to fire. {reasons[0].text}")


def can_shoot(world: World, group: str) -> bool:
    return bool(standing(world, group)) and cannot_shoot(world, group) is None


@traced
def weapons_to_fire(world: World, group: str) -> str:
    batteries = {(gun.armed.mount.id, gun.armed.weapons) for gun in ready_barrels(world, group)}
    return f"{counted(len(batteries), 'weapon')} to fire"


def shoot_with(world: World, group: str) -> Procedure:
    has_fired = False
    # Explosions must be played out before the next shot is chosen.
    while not has_fired or (not world.having(Stricken) and can_shoot(world, group)):
        decision = Shoot(world, group, has_fired)
        answer = yield from decision
        if isinstance(answer, Pick):
            if answer.option == HOLD:
                world.set(group, Acted())
            return
        volley = decision.plan(answer)
        assert isinstance(volley, Volley)
        yield from fire_volley(world, volley)
        has_fired = True


@traced
def _option(world: World, group: str) -> Option:
    refusal = cannot_shoot(world, group)
    return unit_option(world, group, "" if refusal else weapons_to_fire(world, group), refusal)


class Shooting(Activations):
    name = activity = "shooting"
    prompt = "choose a unit to shoot"
    rule = RULE

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        options = [_option(world, group) for group in on_table(world, active_side(world))]
        waiting = sum(option.refusal is None for option in options)
        return options if waiting else (), waiting

    def activate(self, world: World, group: str) -> Procedure:
        return shoot_with(world, group)


class GunsReady(EachOnce):
    """Starts the phase: a powerfield's flicker lasts from one of its Titan's Shooting phases to the next."""

    name = "guns-ready"

    def run(self, world: World, entity: str) -> Procedure:
        groups = on_table(world, active_side(world))
        for group in groups:
            world.drop(group, HasFired)
        if not any(can_shoot(world, group) for group in groups):
            # The phase is about to pass by itself.
            for refusal in filter(None, (cannot_shoot(world, group) for group in groups)):
                yield Note(refusal.rule, refusal.text.removesuffix("."))


class ClearJams(EachOnce):
    """Ends the phase: each jammed or recharging weapon that sat it out has waited one phase more."""

    name = "clear-jams"

    def run(self, world: World, entity: str) -> Procedure:
        for piece in bases(world, active_side(world)):
            spent, mounts = world.find(piece, SpentMounts) or SpentMounts(()), world.get(piece, Arms).mounts
            waited = [armed for armed in mounts if armed.wait and armed.mount.id not in spent.mounts]
            world.set(piece, Arms(tuple(replace(a, wait=a.wait - 1) if a in waited else a for a in mounts)))
            for weapon in (codex(world).weapons[armed.weapons[0]] for armed in waited if armed.wait == 1):
                yield Note("titans.base.weapons", f"{name_of(world, piece)} has its {weapon.name.lower()} ready again")
