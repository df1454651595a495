"""A volley's odds shot by shot, the best order to fire it in, and the best place to aim."""

import random
from collections.abc import Hashable, Sequence
from itertools import permutations
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from game.coverage.units import unit_name
from game.coverage.wording import TOOLS_RULE, percent
from game.coverage.work import Work
from game.dice.odds import FIRST_SAMPLES, Odds, estimate, sampling, settle
from game.engine.components import Group, base_of, group_of, side_of
from game.engine.decisions import Refusal
from game.engine.hooks.coverage import Aim, Attack, Gun, Harm
from game.engine.overlays import Outline, Overlay, Tag, Trail
from game.engine.ruleset import RuleSet
from game.engine.views import Bar, Chart, Line
from game.engine.world import World
from game.geometry.plane import step
from game.slices import Sliced

Order = tuple[int, ...]  # indexes into the volley's shots as they usually go

FRIEND_WEIGHT = 2  # Best aim gives up this much harm to the enemy to spare one of its own
_MOST_ORDERS = 24
_FIRST_HEAT = 60  # samples; each later heat has a third of the runners and three times as many
_LAST_HEAT = 1500
_STATES_A_SLICE = 200
_AIMS_SHOWN = 4


class Stage(Struct, frozen=True):
    """How the target's unit stands once this shot and all before it are fired. `kill` is for the whole unit."""

    label: str
    lines: tuple[Line, ...]  # the roll needed, and why
    chart: Chart
    shields_down: dict[int, float]
    damage: dict[float, float]
    kill: float

    @property
    def mean_shields_down(self) -> float:
        return sum(count * chance for count, chance in self.shields_down.items())

    @property
    def mean_damage(self) -> float:
        return sum(damage * chance for damage, chance in self.damage.items())


class VolleyOdds(Struct, frozen=True):
    title: str
    unit: str  # of `Stage.damage`
    order: Order
    stages: tuple[Stage, ...]
    lines: tuple[Line, ...]  # the totals, and why some guns do not fire
    exact: bool
    final: bool


class AimOdds(Struct, frozen=True):
    """Expected losses, in the rule set's own measure, and the chance that any friend is harmed."""

    aim: Aim
    label: str
    enemy_loss: float
    friend_loss: float
    risk: float


class BestAim(Struct, frozen=True):
    ranked: tuple[AimOdds, ...]
    lines: tuple[Line, ...]
    overlays: tuple[Overlay, ...]
    final: bool


def _attack(ruleset: RuleSet, world: World, attacker: str, aim: Aim, guns: Sequence[Gun] | None) -> Attack | Refusal:
    guns = ruleset.coverage.volley(world, attacker, aim.piece) if guns is None else guns
    if not guns:
        return Refusal(TOOLS_RULE, f"{unit_name(world, attacker)} has no weapon that can fire.")
    return ruleset.coverage.attack(world, guns, aim)


def volley_odds(
    ruleset: RuleSet, world: World, attacker: str, aim: Aim, guns: Sequence[Gun] | None = None, order: Order = ()
) -> Work[VolleyOdds | Refusal]:
    """All that the attacker's unit can fire, or only these guns; in their usual order unless another is given."""
    attack = _attack(ruleset, world, attacker, aim, guns)
    if isinstance(attack, Refusal):
        yield attack
        return
    order = order or tuple(range(len(attack.shots)))
    if sorted(order) != list(range(len(attack.shots))):
        raise ValueError(f"{order} is not an order for {len(attack.shots)} shots")
    ledger = _Ledger(ruleset, world, attacker, aim, attack)
    for odds in estimate(attack.start, [attack.shots[index].fire for index in order]):
        yield (yield from ledger.report(odds, order)) if odds else None


def compare(
    ruleset: RuleSet, world: World, first: Gun, second: Gun, aim: Aim
) -> Work[tuple[VolleyOdds | Refusal, VolleyOdds | Refusal]]:
    """Two weapons, of any pieces, each fired alone at the same target."""
    works = {index: volley_odds(ruleset, world, gun.piece, aim, [gun]) for index, gun in enumerate((first, second))}
    latest: dict[int, VolleyOdds | Refusal] = {}
    while works:
        for index, work in list(works.items()):
            try:
                result = next(work)
            except StopIteration:
                del works[index]
                continue
            if result:
                latest[index] = result
            yield (latest[0], latest[1]) if result and len(latest) == 2 else None


def best_order(
    ruleset: RuleSet, world: World, attacker: str, aim: Aim, guns: Sequence[Gun] | None = None
) -> Work[VolleyOdds | Refusal]:
    """The odds in the order that costs the target most. Four shots or fewer try every order, and more try two dozen."""
    attack = _attack(ruleset, world, attacker, aim, guns)
    if isinstance(attack, Refusal):
        yield attack
        return
    ledger, orders = _Ledger(ruleset, world, attacker, aim, attack), _orders(len(attack.shots))
    usual, samples = orders[0], _FIRST_HEAT
    if len(orders) > 1:
        rough = yield from sampling(attack.start, [shot.fire for shot in attack.shots], FIRST_SAMPLES)
        yield replace(
            (yield from ledger.report(replace(rough, final=False), usual)), title=f"{ledger.title}: searching"
        )
    while len(orders) > 1:
        scores = {}
        for order in orders:
            odds = yield from settle(attack.start, [attack.shots[index].fire for index in order], samples, samples)
            scores[order] = round(odds.mean(ledger.target_loss), 9)
        orders.sort(key=lambda order: (-scores[order], order != usual))
        # The usual order runs in every heat, so that early luck cannot put a worse one in its place.
        orders = orders[:1] if samples >= _LAST_HEAT else list(dict.fromkeys([*orders[: -(-len(orders) // 3)], usual]))
        samples *= 3
    yield from volley_odds(ruleset, world, attacker, aim, guns, orders[0])


def _orders(count: int) -> list[Order]:
    if count <= 4:
        return list(permutations(range(count)))
    usual = tuple(range(count))
    rests = {index: usual[:index] + usual[index + 1 :] for index in usual}
    ends = [order for index, rest in rests.items() for order in ((index, *rest), (*rest, index))]
    stream = random.Random(0)
    shuffled = [tuple(stream.sample(usual, count)) for _ in range(_MOST_ORDERS)]
    return list(dict.fromkeys([usual, usual[::-1], *ends, *shuffled]))[:_MOST_ORDERS]


def best_aim(ruleset: RuleSet, world: World, gun: Gun) -> Work[BestAim | Refusal]:
    """Of the aims that the rules allow, those that cost the enemy most and its own side least."""
    runners: list[_Ledger] = []
    refusal = None
    for aim in ruleset.coverage.aims(world, gun):
        attack = ruleset.coverage.attack(world, [gun], aim)
        if isinstance(attack, Attack):
            runners.append(_Ledger(ruleset, world, gun.piece, aim, attack))
        refusal = refusal or (attack if isinstance(attack, Refusal) else None)
        yield None
    if not runners:
        yield Refusal(refusal.rule if refusal else "", f"{gun.name} has no target that it may fire at.")
    samples, dropped = _FIRST_HEAT, list[AimOdds]()
    while runners:
        heat = []
        for runner in runners:
            heat.append(((yield from runner.weigh(samples)), runner))
        heat.sort(key=lambda pair: FRIEND_WEIGHT * pair[0].friend_loss - pair[0].enemy_loss)
        ranked, final = [odds for odds, _ in heat], samples >= _LAST_HEAT
        yield _best_aim(world, gun, (*ranked, *dropped), final)
        kept = 0 if final else max(4, len(heat) // 3)
        runners, dropped, samples = [runner for _, runner in heat[:kept]], ranked[kept:] + dropped, samples * 3


def _best_aim(world: World, gun: Gun, ranked: tuple[AimOdds, ...], final: bool) -> BestAim:
    aim, base = ranked[0].aim, base_of(world, ranked[0].aim.piece)
    at = aim.at or base.at
    shapes = gun.template.cluster(at, aim.heading) if gun.template and not gun.template.length else (base,)
    top = step(at, -90, max(base.radius, shapes[0].radius))
    overlays: tuple[Overlay, ...] = (
        Trail("sight", (gun.zone.pivot, at)),
        *(Outline("template", it) for it in shapes),
        Tag("template", top, "Best aim"),
    )
    # A squad offers an aim for each of its models, and only its best is worth a line.
    best = {it.label: it for it in reversed(ranked)}
    shown = [it for it in ranked if best[it.label] is it][:_AIMS_SHOWN]
    lines = (Line(it.label, f"about {it.enemy_loss:.0f} points, {percent(it.risk)} risk") for it in shown)
    return BestAim(ranked, tuple(lines), overlays, final)


class _Ledger:
    """Reads an attack's states as harm to the target's unit, to the enemy and to friends."""

    def __init__(self, ruleset: RuleSet, world: World, attacker: str, aim: Aim, attack: Attack) -> None:
        models = ruleset.coverage.models(world)
        self.aim, self.attack = aim, attack
        self.target = set(world.get(group_of(world, aim.piece), Group).pieces).intersection(models)
        self.friends = {piece for piece in models if side_of(world, piece) == side_of(world, attacker)}
        self.name = unit_name(world, aim.piece) + (f": {aim.part.replace('-', ' ')}" if aim.part else "")
        self.title = f"{unit_name(world, attacker)} at {self.name}"
        self._readings: dict[Hashable, tuple[int, int, float, bool, bool]] = {}

    def target_loss(self, state: Any) -> float:
        return sum(harm.loss for piece, harm in self.attack.harm(state).items() if piece in self.target)

    def weigh(self, samples: int) -> Sliced[AimOdds]:
        attack = self.attack
        odds = yield from settle(attack.start, [shot.fire for shot in attack.shots], samples, samples)
        enemy = own = risk = 0.0
        for state, chance in odds.stages[-1].items():
            harms = attack.harm(state)
            lost = sum(harm.loss for piece, harm in harms.items() if piece in self.friends)
            enemy += chance * (sum(harm.loss for harm in harms.values()) - lost)
            own, risk = own + chance * lost, risk + chance * (lost > 0)
        return AimOdds(self.aim, self.name, enemy, own, risk)

    def report(self, odds: Odds[Any], order: Order) -> Sliced[VolleyOdds]:
        stages = []
        for index, states in zip(order, odds.stages, strict=True):
            readings: dict[tuple[int, int, float, bool, bool], float] = {}
            for number, (state, chance) in enumerate(states.items(), 1):
                reading = self._readings.get(state) or self._readings.setdefault(state, self._read(state))
                readings[reading] = readings.get(reading, 0) + chance
                if number % _STATES_A_SLICE == 0:
                    yield None
            stages.append(self._stage(index, Odds((readings,), odds.exact, odds.final)))
        lines = (*stages[-1].chart.footer, *(Line(it.text, "", it.rule) for it in self.attack.left_out))
        return VolleyOdds(self.title, self.attack.unit, order, tuple(stages), lines, odds.exact, odds.final)

    def _read(self, state: Any) -> tuple[int, int, float, bool, bool]:
        shields, damage, killed, friend_hurt = 0, 0.0, 0, False
        for piece, harm in self.attack.harm(state).items():
            if piece in self.target:
                shields, damage, killed = shields + harm.shields, damage + harm.damage, killed + harm.killed
            elif piece in self.friends:
                friend_hurt = friend_hurt or harm != Harm()
        return self.attack.outcome(state), shields, damage, killed == len(self.target), friend_hurt

    def _stage(self, index: int, odds: Odds[tuple[int, int, float, bool, bool]]) -> Stage:
        shot, outcomes, about = self.attack.shots[index], odds.of(lambda it: it[0]), "" if odds.exact else "about "
        shields, damage, kill, risk = (odds.mean(itemgetter(field)) for field in (1, 2, 3, 4))
        footer = (
            *[Line("Shields down", f"{about}{shields:.1f}")] * bool(shields),
            Line(self.attack.unit.capitalize(), f"{about}{damage:.1f}"),
            Line("Kill", percent(kill, odds.exact)),
            *[Line("Risk to your own side", percent(risk, odds.exact))] * bool(risk),
        )
        bars = tuple(Bar(name, outcomes.get(it, 0), mood) for it, (name, mood) in enumerate(self.attack.outcomes))
        counts, points = (dict(sorted(odds.of(itemgetter(field)).items())) for field in (1, 2))
        return Stage(shot.label, shot.lines, Chart(bars, odds.exact, odds.final, footer), counts, points, kill)
