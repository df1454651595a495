"""Which of a list's selections are models, and who carries what."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from game.engine.hooks.rosters import RosterError, Selection, Statline
from game.limits import MOST_MODELS
from game.rules.siege.hooks.rosters.remarks import Remarks
from game.rules.siege.hooks.rosters.statlines import is_machine, is_model, stand_in
from game.rules.siege.hooks.rosters.values import key_of, stems
from game.rules.siege.hooks.rosters.weapons import fires_once, is_weapon, is_weapon_rule

_MULTIPLE = re.compile(r"\bx ?([2-9])$|^([2-9]) ?x? (?=\D)|^(two|pair of) ")


class Arm(Struct, frozen=True):
    """A weapon as a list has it: its lines, of which it may have none, and the rules given beside them."""

    name: str
    lines: tuple[Statline, ...]
    rules: tuple[str, ...]


class Recruit(Struct, eq=False):
    """One model. Its `party` is the selection that holds its unit."""

    line: Statline
    source: Selection
    party: Selection
    rules: list[str] = []
    gear: list[Statline] = []
    arms: list[Arm] = []


class Muster:
    """The models under one of a list's top selections."""

    def __init__(self, top: Selection, remarks: Remarks) -> None:
        self._remarks = remarks
        self._lines: dict[Selection, Statline] = {}
        self._find(top, ())
        if not self._lines and top.type == "unit" and top.total > 0 and key_of(top.category) != "fortification":
            self._lines[top] = self._borrowed(top, ())
        if sum(selection.number for selection in self._lines) > MOST_MODELS:
            raise RosterError(f"{top.name} has more than the {MOST_MODELS:,} models that a battle may have")
        self.recruits = self._raise(top, top) if self._lines else []

    def _find(self, selection: Selection, above: tuple[Statline, ...]) -> None:
        """A model's line is its own, or else one that its squad lists for it."""
        own = tuple(filter(is_model, selection.statlines))
        for child in selection.children:
            self._find(child, own or above)
        below = [self._lines[each] for each in selection.tree() if each in self._lines]
        spare = [line for line in own if not any(line.values is each.values for each in below)]
        if spare:
            best = max(spare, key=lambda line: _likeness(line.name, selection.name))
            self._lines[selection] = best
            for line in (line for line in spare if line != best):
                self._remarks.guess(
                    f"{selection.name} is played as {best.name}, and its profile {line.name} is not used"
                )
        elif selection.type == "model" and not below:
            self._lines[selection] = self._borrowed(selection, above)

    def _borrowed(self, selection: Selection, above: tuple[Statline, ...]) -> Statline:
        if not above:
            self._remarks.guess(f"{selection.name} has no profile, so an ordinary trooper's is its stand-in")
            return stand_in(selection.name)
        best = max(above, key=lambda line: _likeness(line.name, selection.name))
        if _likeness(best.name, selection.name):
            return best
        self._remarks.guess(f"{selection.name} has no profile, so that of {best.name} is its stand-in")
        return Statline(selection.name, best.type, dict(best.values))

    def _has_models(self, selection: Selection) -> bool:
        return any(each in self._lines for each in selection.tree())

    def _raise(self, selection: Selection, party: Selection) -> list[Recruit]:
        party = selection if selection.type == "unit" else party
        line = self._lines.get(selection)
        own = [Recruit(line, selection, party) for _ in range(selection.number)] if line else []
        below = [it for child in selection.children if self._has_models(child) for it in self._raise(child, party)]
        # What a squad lists is for its troops, and not for a transport or a retinue.
        squad = [it for it in (*own, *below) if it.party is party] or below
        troops = [it for it in squad if not is_machine(it.line)] or squad
        bearers = own if own and (selection.type != "unit" or is_machine(own[0].line)) else troops
        self._equip(selection, bearers, True, False)
        return own + below

    def _equip(self, selection: Selection, bearers: Sequence[Recruit], is_holder: bool, is_paid: bool) -> None:
        lines = [line for line in selection.statlines if not is_model(line)]
        guns = tuple(filter(is_weapon, lines))
        gear = [line for line in lines if not is_weapon(line)]
        if is_holder:
            # A list repeats its weapons' rules under their bearer.
            types = key_of(" ".join(line.value("type") for each in selection.tree() for line in each.statlines))
            rules = [rule for rule in selection.rules if not (is_weapon_rule(rule) and key_of(rule) in types)]
            arms, chosen = [Arm(line.name, (line,), ()) for line in guns], list(bearers)
        else:
            is_bare = not (lines or selection.rules or selection.children)
            arms = [Arm(selection.name, guns, selection.rules)] * _copies(selection, guns) if guns or is_bare else []
            chosen = self._share(selection, guns, bearers, is_paid or selection.points > 0)
            rules = [rule for rule in selection.rules if not (guns and is_weapon_rule(rule))]
        for recruit in chosen:
            if selection.number > 1 or selection.points or len(bearers) == 1 or not _has(recruit, guns):
                recruit.arms += arms
            recruit.rules += [rule for rule in rules if rule not in recruit.rules]
            recruit.gear += [line for line in gear if line not in recruit.gear]
        for child in (child for child in selection.children if not self._has_models(child)):
            heirs = list(dict.fromkeys(chosen)) if lines and not is_holder else bearers
            self._equip(child, heirs, False, not is_holder and (is_paid or selection.points > 0))

    def _share(
        self, selection: Selection, guns: Sequence[Statline], bearers: Sequence[Recruit], is_paid: bool
    ) -> list[Recruit]:
        """A recruit for each copy. A list writes 1 both for a squad's bolters and for its one meltagun."""
        number = min(selection.number, 40 * len(bearers))
        if number == 1 and len(bearers) > 1:
            special = any(re.search("heavy|template", f"{it.value('type')} {it.value('range')}".lower()) for it in guns)
            plural = bool(re.search(r"[^s]s\b", selection.name.lower()))
            if plural or not guns:
                return list(bearers)
            # Where every model lacks a gun, even a heavy one is the squad's own.
            unarmed = not any(arm.lines for recruit in bearers for arm in recruit.arms)
            everyone = not is_paid and (not special or (unarmed and _is_only_gun(selection, bearers[0].party)))
            self._remarks.guess(
                f"The list does not say who carries {selection.name}: {'every' if everyone else 'one'} model does"
            )
            if everyone:
                return list(bearers)
        rank_and_file = Counter(recruit.line.name for recruit in bearers)
        queue = sorted(bearers, key=lambda it: (-rank_and_file[it.line.name], len(it.arms)))
        return [queue[place % len(queue)] for place in range(number)]


def _is_only_gun(selection: Selection, party: Selection) -> bool:
    return all(each is selection or not any(map(is_weapon, each.statlines)) for each in party.tree())


def _has(recruit: Recruit, guns: Sequence[Statline]) -> bool:
    return bool(guns) and any(arm.lines == guns for arm in recruit.arms)


def _copies(selection: Selection, guns: Sequence[Statline]) -> int:
    """As in "Heavy Bolter x 2". A rack of missiles that fire once each is one weapon."""
    found = _MULTIPLE.search(selection.name.lower())
    if not found or any(map(fires_once, guns)):
        return 1
    return int(found[1] or found[2] or 2)


def _likeness(first: str, second: str) -> float:
    a, b = stems(first), stems(second)
    return len(a & b) / max(1, len(a | b))


def units_of(recruits: Sequence[Recruit]) -> Iterator[list[Recruit]]:
    """The troops of each party, and then every machine by itself."""
    squads: dict[Selection, list[Recruit]] = {}
    for recruit in (recruit for recruit in recruits if not is_machine(recruit.line)):
        squads.setdefault(recruit.party, []).append(recruit)
    yield from squads.values()
    yield from ([recruit] for recruit in recruits if is_machine(recruit.line))
