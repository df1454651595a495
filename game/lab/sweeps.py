"""What can be varied from game to game, and how a sweep of it is spelled."""

import math
import re
from typing import Any, Literal

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import replace

from game import catalog
from game.content.errors import ContentError, KeyPath, unknown
from game.content.formats.schemas import convert
from game.content.scenarios import check_setup
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.lab.resizing import ALLOWANCES, army_points, resized

Value = bool | int | float | str

MOST_VALUES = 100
MOST_POINTS = 1_000_000
USUAL_STEPS = 7
_MOST_ROUNDS = 50
_SWITCH_WORDS = {"off": False, "on": True, "false": False, "true": True}


class Setting(Struct, frozen=True):
    """One with no `choices` is a number from `least` to `most`, and is `usual` in the scenario as it stands."""

    id: str
    label: str
    kind: Literal["force", "rounds", "switch", "mission"]
    choices: tuple[Value, ...] = ()
    usual: float = 0
    least: float = 0
    most: float = MOST_POINTS
    whole: bool = True
    side: int = 0  # whose wins are charted


class Step(Struct, frozen=True):
    setting: Setting
    value: Value

    def applied(self, setup: Setup, seed: int) -> Setup:
        """Raises ContentError if the rules refuse the value."""
        setting, scenario = self.setting, setup.scenario
        ruleset = catalog.rulesets()[scenario.ruleset]

        def blame(_: KeyPath, cause: str) -> ContentError:
            return ContentError(f"with {setting.id} at {spelled(self.value)}, {cause}")

        if setting.kind == "force":
            changed = resized(ruleset, setup, setting.side, int(self.value), seed)
        elif setting.kind == "rounds":
            changed = replace(setup, scenario=replace(scenario, rounds=int(self.value)))
        elif setting.kind == "switch":
            options = {**scenario.options, setting.id: bool(self.value)}
            changed = replace(setup, scenario=replace(scenario, options=options))
        else:
            values = {**(msgspec.to_builtins(scenario.mission) or {}), setting.id.partition(".")[2]: self.value}
            changed = replace(setup, scenario=replace(scenario, mission=convert(values, ruleset.mission_schema, blame)))
        check_setup(ruleset, changed, blame)
        return changed


class Sweep(Struct, frozen=True):
    setting: Setting
    values: tuple[Value, ...]

    def check(self, setup: Setup) -> None:
        """Raises ContentError for a value that the rules refuse. A force is always resized legally."""
        for value in () if self.setting.kind == "force" else self.values:
            Step(self.setting, value).applied(setup, 0)


def spelled(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{value:.10g}"


def settings_of(setup: Setup) -> dict[str, Setting]:
    scenario = setup.scenario
    ruleset = catalog.rulesets()[scenario.ruleset]
    settings = [
        Setting(name.lower(), f"{name}'s points", "force", (), army_points(ruleset, setup, side), 1, side=side)
        for side, name in zip(SIDES, SIDE_NAMES, strict=True)
    ]
    settings.append(Setting("rounds", "Turns", "rounds", (), scenario.rounds, 1, _MOST_ROUNDS))
    settings += [Setting(switch.id, switch.label, "switch", (False, True)) for switch in ruleset.switches]
    schema = inspect.type_info(ruleset.mission_schema)
    assert isinstance(schema, inspect.StructType)
    in_play = (field for field in schema.fields if field.name not in ALLOWANCES)
    settings += filter(None, (_mission_setting(field, scenario.mission) for field in in_play))
    return {setting.id: setting for setting in settings}


def _mission_setting(field: inspect.Field, mission: Any) -> Setting | None:
    kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
    kind = kind.type if isinstance(kind, inspect.Metadata) else kind
    key = field.encode_name
    setting = Setting(f"mission.{key}", f"The mission's {key.replace('_', ' ')}", "mission")
    if isinstance(kind, inspect.BoolType | inspect.LiteralType):
        return replace(setting, choices=getattr(kind, "values", (False, True)))
    if not isinstance(kind, inspect.IntType | inspect.FloatType):
        return None
    least, most = kind.ge or 0, MOST_POINTS if kind.le is None else kind.le
    usual = getattr(mission, field.name, field.default)
    usual = usual if isinstance(usual, int | float) else least
    return replace(setting, usual=usual, least=least, most=most, whole=isinstance(kind, inspect.IntType))


def spread(setting: Setting, low: float, high: float, steps: int) -> tuple[Value, ...]:
    """Evenly, with both ends."""
    values = (low + (high - low) * number / max(1, steps - 1) for number in range(steps))
    return tuple(sorted({round(value) if setting.whole else round(value, 6) for value in values}))


def sweep_from(text: str, setup: Setup) -> Sweep:
    """`SETTING`, `SETTING=A,B,C`, `SETTING=LOW..HIGH` or `SETTING=LOW..HIGH:STEP`. Raises ContentError."""
    name, _, wanted = (part.strip() for part in text.lower().partition("="))
    settings = settings_of(setup)
    setting = settings.get(name) or settings.get(f"mission.{name}")
    if setting is None:
        raise ContentError(f"unknown setting '{name}'; choose from {', '.join(settings)}")
    if setting.choices:
        values = tuple(_choice(setting, word.strip()) for word in wanted.split(",")) if wanted else setting.choices
    else:
        enemy = settings[SIDE_NAMES[1 - setting.side].lower()].usual
        values = _numbers(setting, wanted, enemy if setting.kind == "force" else None)
    sweep = Sweep(setting, tuple(dict.fromkeys(values)))
    sweep.check(setup)
    return sweep


def _choice(setting: Setting, word: str) -> Value:
    choices = {spelled(choice): choice for choice in setting.choices}
    if word in _SWITCH_WORDS and "on" in choices:
        return _SWITCH_WORDS[word]
    if word not in choices:
        raise ContentError(unknown(f"value of {setting.id}", word, choices))
    return choices[word]


def _numbers(setting: Setting, text: str, enemy_points: float | None) -> tuple[Value, ...]:
    def number(word: str, is_step: bool = False) -> float:
        found = re.fullmatch(r"\s*(-?\d{1,9}(?:\.\d{1,9})?)\s*(%?)\s*", word)
        if not found or (found[2] and enemy_points is None):
            examples = "2000,2500 or 2000..4000:250 or 50%..150%" if enemy_points else "6,8 or 6..12 or 6..12:2"
            raise ContentError(f"{setting.id} takes numbers, such as {examples}, but got '{text}'")
        value = float(found[1]) * ((enemy_points or 0) / 100 if found[2] else 1)
        if setting.whole and value % 1 and not found[2]:
            raise ContentError(f"{setting.id} takes whole numbers, but got '{word}'")
        if not (value > 0 if is_step else setting.least <= value <= setting.most):
            rule = "a step is more than 0" if is_step else f"{setting.id} runs from {setting.least} to {setting.most}"
            raise ContentError(f"{rule}, but got '{word}'")
        return value

    low, dots, rest = text.partition("..")
    high, colon, step = rest.partition(":")
    if not dots:
        values = [number(word) for word in text.split(",")]
    else:
        first, last = sorted((number(low), number(high)))
        if not colon:
            return spread(setting, first, last, USUAL_STEPS)
        stride = number(step, is_step=True)
        steps = min(math.floor((last - first) / stride + 1e-9), MOST_VALUES)
        values = [first + stride * each for each in range(steps + 1)]
    if len(values) > MOST_VALUES:
        raise ContentError(f"a sweep has at most {MOST_VALUES} values, and '{text}' has more")
    return tuple(sorted(round(value) if setting.whole else round(value, 6) for value in values))
