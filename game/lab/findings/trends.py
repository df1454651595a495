"""What a sweep shows: the wins at each value, and the value at which the sides break even."""

from collections import defaultdict
from statistics import fmean

from msgspec import Struct

from game.engine.setup import SIDE_NAMES
from game.lab.experiment import Findings
from game.lab.findings.fitting import Curve, fit
from game.lab.findings.statistics import Rate, decided_rate, win_rate
from game.lab.simulation import Result
from game.lab.sweeps import Setting, Value


class Sample(Struct, frozen=True):
    """`x` is its place on a chart: a choice's number, a number itself, or the mean of the points that were fielded."""

    value: Value
    x: float
    wins: Rate  # the setting's side's, of the decided games
    draws: int


class Trend(Struct, frozen=True):
    """`even` is the break-even point and its 95% interval, if the values bracket it. `verdict` is in sentences."""

    setting: Setting
    samples: tuple[Sample, ...]
    curve: Curve | None = None
    span: tuple[float, float] = (0, 0)  # of the x that the curve rests on
    even: tuple[float, float, float] | None = None
    verdict: tuple[str, ...] = ()


def trend_of(findings: Findings) -> Trend | None:
    """None if there is no sweep."""
    experiment = findings.experiment
    if experiment.sweep is None:
        return None
    setting, values = experiment.sweep.setting, experiment.sweep.values
    by_value: dict[Value, list[Result]] = {value: [] for value in values}
    by_x: defaultdict[float, list[Result]] = defaultdict(list)
    places = {value: float(number if setting.choices else value) for number, value in enumerate(values)}
    for result in findings.results:
        if result.finished and (step := experiment.step(result.seed)):
            by_value[step.value].append(result)
            by_x[result.points[setting.side] if setting.kind == "force" else places[step.value]].append(result)
    samples = []
    for value, results in by_value.items():
        x = fmean(it.points[setting.side] for it in results) if results and setting.kind == "force" else places[value]
        samples.append(Sample(value, x, decided_rate(results, setting.side), win_rate(results, None).count))
    if setting.choices:
        return Trend(setting, tuple(samples))
    rates = {x: rate for x, results in by_x.items() if (rate := decided_rate(results, setting.side)).out_of}
    curve = fit(rates) if len(values) > 1 else None
    if curve is None:
        return Trend(setting, tuple(samples), verdict=("A break-even point needs wins at two values or more.",))
    span = min(rates), max(rates)
    even, verdict = _judged(setting, curve, span)
    if even and setting.kind == "force":
        verdict += _against_the_enemy(findings, 1 - setting.side, even)
    return Trend(setting, tuple(samples), curve, span, even, verdict)


def amount(setting: Setting, value: float) -> str:
    return f"{value:,.0f}" if setting.kind == "force" or abs(value) >= 100 else f"{value:.1f}".removesuffix(".0")


def _judged(
    setting: Setting, curve: Curve, span: tuple[float, float]
) -> tuple[tuple[float, float, float] | None, tuple[str, ...]]:
    side, crossing = SIDE_NAMES[setting.side], curve.crossing()
    between = f"from {amount(setting, span[0])} to {amount(setting, span[1])}"
    if crossing is None:
        cause = f"{side}'s share of the wins does not clearly change {between}"
        ends = [end for x in span for end in curve.chance(x)[1:]]
        if max(ends) < 0.5 or min(ends) > 0.5:
            cause += f", and {side} wins {'over' if ends[0] > 0.5 else 'under'} half throughout"
        return None, (f"No break-even point is shown: {cause}. Play more games, or try a wider range.",)
    at, low, high = crossing
    if not span[0] <= at <= span[1]:
        share = "over" if curve.chance(span[0])[0] > 0.5 else "under"
        cause = f"by the fit, {side} wins {share} half of the decided games all the way {between}"
        way = "higher" if at > span[1] else "lower"
        return None, (f"The range does not bracket a break-even point: {cause}. Try {way} values.",)
    where = "when {} has {} points" if setting.kind == "force" else f"with {setting.label.lower()} at {{1}}"
    interval = f"95% interval {amount(setting, low)} to {amount(setting, high)}"
    verdict = [f"The sides break even {where.format(side, amount(setting, at))} ({interval})."]
    if low < span[0] or high > span[1]:
        verdict.append("That interval runs beyond the values played: play more games, or try a wider range.")
    return crossing, tuple(verdict)


def _against_the_enemy(findings: Findings, enemy: int, even: tuple[float, float, float]) -> tuple[str, ...]:
    army = [unit for unit in findings.units if unit.side == enemy]
    if not (points := sum(unit.cost for unit in army)):
        return ()
    shares = "{:.0%} ({:.0%} to {:.0%})".format(*(each / points for each in even))
    verdict = [f"That is {shares} of {SIDE_NAMES[enemy]}'s {points:,}."]
    if 2 * army[0].cost > points:
        worth = "{:,.0f} ({:,.0f} to {:,.0f})".format(*(each - points + army[0].cost for each in even))
        verdict.append(f"If all else is fairly priced, {army[0].name} is worth {worth}; it costs {army[0].cost:,}.")
    return tuple(verdict)
