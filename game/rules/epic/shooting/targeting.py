"""Choosing what to shoot at, with the odds and the marks on the board."""

from collections import Counter
from collections.abc import Iterator, Sequence

import shapely

from game.dice.odds import Odds, estimate
from game.dice.rolls import Rolls
from game.engine.answers import Answer, Pick, Settings, Spot
from game.engine.components import name_of, side_of
from game.engine.decisions import Dial, Option, Place, Refusal
from game.engine.overlays import Area, Outline, Overlay, Tag, Trail
from game.engine.views import Bar, Chart, Forecast, Line, Mood, Preview
from game.engine.world import World, traced
from game.geometry.plane import Point, distance, step
from game.geometry.shapes import Shape
from game.rules.common.hitting import modified, need_text
from game.rules.common.wording import counted
from game.rules.epic.components import Marking
from game.rules.epic.damage.casualties import targets_in
from game.rules.epic.damage.hits import SHOOTING as RULE
from game.rules.epic.damage.hits import Tally
from game.rules.epic.morale import RULE as MORALE
from game.rules.epic.morale import per_unit
from game.rules.epic.shooting import barrages
from game.rules.epic.shooting.guns import armament, fire_zone, lobs, missiles_of
from game.rules.epic.shooting.salvos import COVER, Barrage
from game.rules.epic.shooting.volleys import Aim, Volley, has_sensorium, plan_volley, spotter_for
from game.rules.epic.terrain import cover_of, obstacles
from game.rules.epic.units import (
    base,
    bases,
    bodies,
    centre_of,
    codex,
    enemies,
    enemy_units,
    first_unit,
    formation_of,
    formations_near,
    living,
    morale_of,
    parts_of,
    profile_of,
    sections_of,
    title,
    whole,
)

HOLD_FIRE = "hold-fire"
FIRST, SECOND, SAME, NONE = "first", "second", "same", "none"
BONUS, COVERED, VALUE, SLOW, AUTO = "bonus", "covered", "value", "slow", "auto"
DOOMSTRIKE = "epic.warmonger.doomstrike"
_NEAR_CURSOR = 4
_SAMPLES = 4000
_BANDS = 4
Upshot = tuple[int, bool, bool, bool]  # losses, whether shields fell, whether it breaks, whether friends suffer


class Shoot(Place):
    """A click on a unit means its formation; on a war engine of a mixed one, its war engines."""

    def __init__(self, world: World, party: Sequence[str], order: str, only: str = "") -> None:
        self.world, self.party, self.order, self.formation = world, tuple(party), order, party[0]
        self.foes = (only,) if only else enemies(world, party[0])
        self._volleys: dict[Aim, Volley | Refusal] = {}
        name = title(world, party[0])
        super().__init__(
            side_of(world, party[0]),
            f"fire {name} on overwatch at {name_of(world, only)}?" if only else f"choose a target for {name}",
            rule="epic.base.orders" if only else RULE,
            subject=whole(world, party[0]),
            exits=[Option(HOLD_FIRE, "Keep watching" if only else "Hold fire")],
            dials=list(self._dials()),
        )

    def _dials(self) -> Iterator[Dial]:
        world, weapons = self.world, codex(self.world).weapons
        if stock := Counter(missiles_of(world, first_unit(world, self.formation))):
            kinds = [
                Option(each, weapons[each].name.removesuffix(" missile"), f"{n} left") for each, n in stock.items()
            ]
            yield Dial(FIRST, "Missile", tuple(kinds))
            yield Dial(
                SECOND,
                "And",
                (Option(SAME, "The same"), Option(NONE, "No other"), *(Option(k.id, k.label) for k in kinds)),
            )
        unmarked = has_sensorium(world, self.formation) and not world.has(whole(world, self.formation), Marking)
        if unmarked or any(spotter_for(world, self.formation, foe) for foe in self.foes):
            label = "Sensorium" if unmarked else "Lysander"
            yield Dial(BONUS, label, (Option(AUTO, "Use on this target"), Option(NONE, "Save it")))
        if len({"slow" in gun.weapon.traits for gun in armament(world, self.formation)}) > 1:
            yield Dial(SLOW, "Slow weapons", (Option(AUTO, "Fire", "They then rest a turn"), Option(NONE, "Hold")))
        if any(_is_partly_covered(world, foe) for foe in self.foes):
            yield Dial(
                COVERED, "Cover", (Option(AUTO, "Best"), Option("all", "Include, at -1"), Option("open", "Open only"))
            )
        both = any(gun.weapon.ap and gun.weapon.at for gun in armament(world, self.formation))
        if both and any(_is_mixed(world, foe) for foe in self.foes):
            yield Dial(VALUE, "Fire", (Option(AUTO, "Best"), Option("ap", "AP"), Option("at", "AT")))

    def missiles(self, settings: Settings) -> tuple[str, ...] | Refusal:
        stock = Counter(missiles_of(self.world, first_unit(self.world, self.formation)))
        first, second = self.setting(settings, FIRST), self.setting(settings, SECOND)
        if not stock or second == NONE or (second == SAME and stock[first] < 2):
            return (first,) if stock else ()
        pair = first, first if second == SAME else second
        if pair[0] == pair[1] and stock[first] < 2:
            return Refusal(DOOMSTRIKE, "Only one of those is left.")
        if pair[0] != pair[1] and all(codex(self.world).weapons[each].barrage for each in pair):
            return Refusal(DOOMSTRIKE, "Two different barrages cannot be fired together.")
        return pair

    def volley(self, answer: Spot) -> Volley | Refusal:
        world, missiles = self.world, self.missiles(answer.settings)
        if answer.piece not in enemy_units(world, self.formation) or answer.piece is None:
            return Refusal(RULE, "Choose an enemy unit on the ground.")
        if formation_of(world, answer.piece) not in self.foes:
            return Refusal(self.rule, "Overwatch fire is at the formation that has just moved.")
        if isinstance(missiles, Refusal):
            return missiles
        choice = Aim(
            target=formation_of(world, answer.piece),
            at=answer.at or base(world, answer.piece).at,
            engines=profile_of(world, answer.piece).engine,
            soft={"ap": True, "at": False}.get(self.setting(answer.settings, VALUE)),
            open_only={"open": True, "all": False}.get(self.setting(answer.settings, COVERED)),
            missiles=missiles,
            slow=self.setting(answer.settings, SLOW) != NONE,
            bonus=self.setting(answer.settings, BONUS) != NONE,
        )
        if choice not in self._volleys:
            self._volleys[choice] = plan_volley(world, self.party, self.order, choice)
        return self._volleys[choice]

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        foes = enemy_units(self.world, self.formation)
        if piece not in foes:
            piece = min(foes, key=lambda foe: foes[foe].distance_to(cursor), default=None)
            if piece is None or foes[piece].distance_to(cursor) > _NEAR_CURSOR:
                return None
        return Spot(piece=piece, settings=dict(settings))

    def refuse(self, answer: Spot) -> Refusal | None:
        volley = self.volley(answer)
        return volley if isinstance(volley, Refusal) else None

    def ideas(self) -> Sequence[Spot]:
        return [idea for foe in self.foes for idea in self._ways_at(foe)]

    def ideas_in_reach(self) -> Iterator[Spot]:
        """Nearest first, leaving out the formations that are plainly out of range."""
        world = self.world
        stock = missiles_of(world, first_unit(world, self.formation))
        guns = [gun for each in self.party for gun in armament(world, each, stock)]
        if not guns:
            return
        here, ranges = base(world, guns[0].body).at, (gun.weapon.range * (1 + lobs(gun, self.order)) for gun in guns)
        spread = max(distance(here, shape.at) + shape.radius for shape in (base(world, gun.body) for gun in guns))
        near = formations_near(world, 1 - self.player, Shape(here, spread), max(ranges))
        for foe in sorted(near, key=lambda foe: distance(here, centre_of(world, foe))):
            yield from self._ways_at(foe) if foe in self.foes else ()

    def _ways_at(self, foe: str) -> list[Spot]:
        kinds = {profile_of(self.world, unit).engine: unit for unit in bodies(self.world, foe)}
        return [Spot(piece=unit) for unit in kinds.values()]

    def forced(self) -> Answer | None:
        return None if any(self.refuse(idea) is None for idea in self.ideas_in_reach()) else Pick(HOLD_FIRE)

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        """All that some gun has in arc and range, and the ground hidden from the longest."""
        world, missiles = self.world, self.missiles(settings)
        guns = [
            gun
            for each in self.party
            for gun in armament(world, each, () if isinstance(missiles, Refusal) else missiles)
        ]
        if not guns:
            return ()
        table = shapely.box(0, 0, *world.setup.scenario.table.size)
        zones = {fire_zone(world, gun, indirect) for gun in guns for indirect in {False, lobs(gun, self.order)}}
        marks: list[Overlay] = [Area("arc", shapely.union_all([zone.area() for zone in zones]).intersection(table))]
        main = max(guns, key=lambda gun: gun.weapon.range)
        if len({gun.body for gun in guns}) == 1 and not lobs(main, self.order):
            marks += [
                Area("dead", dead.intersection(table))
                for _, dead in fire_zone(world, main).shadows(1, obstacles(world, main.body))
            ]
        return tuple(marks)

    def foresee(self, answer: Spot) -> Preview:
        world, volley = self.world, self.volley(answer)
        if isinstance(volley, Refusal):
            return Preview(target=answer.piece if answer.piece in enemy_units(world, self.formation) else "")
        fire = volley.fire
        lines = [Line(each.label, f"{each.value:+}", each.rule) for each in volley.modifiers]
        lines += [Line("Suppressed", counted(len(volley.suppressed), "unit"), RULE)] * bool(volley.suppressed)
        lines += [Line("Crossfire", "saves -1", RULE)] * fire.crossfire
        marks: list[Overlay] = [Trail("sight", line) for line in volley.lines]
        for salvo in fire.salvos:
            label = f"{salvo.shots} x {salvo.label} {salvo.value}" + ", cover -1" * (COVER in salvo.modifiers)
            lines.append(Line(label, need_text(modified(salvo.need, salvo.modifiers)), salvo.rule))
            marks += [Outline("partial", each.base) for each in salvo.targets]
        if fire.barrage:
            lines += _barrage_lines(world, fire.barrage)
            marks += _barrage_marks(world, fire.barrage, self.player)
        marks += [
            Outline("dead", base(world, unit))
            for unit in volley.suppressed
            if unit in bodies(world, formation_of(world, unit))
        ]
        return Preview(
            title=f"{title(world, self.formation)} at {name_of(world, fire.target)}",
            lines=tuple(lines),
            forecast=forecast(world, volley),
            target=answer.piece or "",
            overlays=tuple(dict.fromkeys(marks)),
        )


@traced
def _is_partly_covered(world: World, formation: str) -> bool:
    return len({cover_of(world, unit)[0] for unit in bodies(world, formation)}) > 1


@traced
def _is_mixed(world: World, formation: str) -> bool:
    return len({profile_of(world, unit).kind == "infantry" for unit in bodies(world, formation)}) > 1


def _barrage_lines(world: World, barrage: Barrage) -> Iterator[Line]:
    row = barrage.row(round(barrage.points.mean))
    templates = counted(row.templates + 1, "template")
    yield Line(
        f"{barrage.label} {barrage.points}BP",
        f"usually {templates}" if barrage.points.dice else templates,
        barrage.rule,
    )
    for (formation, need, covered, _), under in barrage.groups(row).items():
        label = (
            f"   {counted(sum(count for _, count in under), 'attack')} on {name_of(world, formation)}"
            + ", cover -1" * covered
        )
        yield Line(label, need_text(modified(need + covered, barrage.modifiers_on(formation))), barrages.RULE)


def _barrage_marks(world: World, barrage: Barrage, side: int) -> Iterator[Overlay]:
    sure = barrage.centres[: barrage.row(barrage.points.constant + len(barrage.points.dice)).templates + 1]
    for centre in barrage.centres:
        yield Outline("template" if centre in sure else "scatter", Shape(centre, barrages.TEMPLATE.radius))
    for target in barrage.nearby:
        certain = any(barrages.is_under(centre, target.base) for centre in sure)
        yield Outline(
            "fault" if side_of(world, target.body.id) == side else "hit" if certain else "partial", target.base
        )
    top = min(barrage.centres, key=lambda centre: centre[1])
    least = sum(any(barrages.is_under(centre, each.base) for centre in sure) for each in barrage.nearby)
    count = " to ".join(map(str, dict.fromkeys((least, len(barrage.nearby)))))
    yield Tag("template", step(top, -90, barrages.TEMPLATE.radius + 4), f"{count} under")


def forecast(world: World, volley: Volley) -> Forecast:
    target, side = volley.fire.target, side_of(world, volley.formation)
    parts, broken = parts_of(world, target), morale_of(world, target).broken
    models = targets_in(world, [target], bases(world, volley.formation))
    units = [part for model in models for part in model.parts if not part.start.fate]
    left = sum(part.profile.capacity - part.start.damage for part in units)
    hidden = len(living(world, target)) - len(models)  # aboard its transports
    markers, per, emperor = morale_of(world, target).markers, per_unit(world, target), bool(sections_of(world, target))
    friends = {
        each.body.formation
        for each in (volley.fire.barrage.nearby if volley.fire.barrage else ())
        if side_of(world, each.body.id) == side
    }

    def shoot(_: Upshot) -> Rolls[Upshot]:
        tally = Tally()
        outcome = yield from volley.fire.resolve(tally)
        gained = tally.markers[target] + dict(outcome.under_fire)[target]
        if broken and not emperor:
            yield from tally.hack_down(models, gained // per, MORALE)
        strength = hidden + sum(part.profile.capacity for part in units if not tally.health(part).fate)
        shields = any(tally.health(part).shields < part.start.shields for part in units)
        losses = sum(tally.losses[each] for each in parts)
        return losses, shields, markers + gained >= strength * per, any(tally.losses[each] for each in friends)

    width = max(1, -(-min(left, 12) // _BANDS))
    noun = "damage" if any(part.profile.engine for part in units) else "killed"

    def band(upshot: Upshot) -> tuple[int, str, Mood]:
        losses = upshot[0]
        if losses >= left:
            return 99, "Destroyed", "kill"
        if not losses:
            return (0, "Shields only", "shield") if upshot[1] else (-1, "No losses", "plain")
        step_ = min(_BANDS - 1, (losses - 1) // width)
        least, most = step_ * width + 1, left - 1 if step_ == _BANDS - 1 else min(left - 1, (step_ + 1) * width)
        return least, f"{least} {noun}" if least == most else f"{least} to {most} {noun}", "damage"

    def chart(odds: Odds[Upshot]) -> Chart:
        bars = tuple(Bar(label, chance, mood) for (_, label, mood), chance in sorted(odds.of(band).items()))
        footer = [Line("It breaks", f"{odds.mean(lambda upshot: upshot[2]):.0%}", MORALE)] * (not (broken or emperor))
        footer += [Line("Risk to your own side", f"{odds.mean(lambda upshot: upshot[3]):.0%}", barrages.RULE)] * bool(
            friends
        )
        return Chart(bars, odds.exact, odds.final, tuple(footer))

    def work() -> Iterator[Chart | None]:
        return (chart(odds) if odds else None for odds in estimate((0, False, False, False), [shoot], _SAMPLES))

    return Forecast((repr(volley.fire), markers, broken), work)
