"""A whole list as an army: its units, their points and transports, and the profiles that they need."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from game.content.folders import slug
from game.engine.hooks.rosters import Conversion, Roster, RosterError, RosterReader, Selection
from game.limits import LONGEST_NAME, MOST_MODELS, MOST_MODELS_IN_UNIT, MOST_UNITS, MOST_WEAPONS
from game.rules.siege.army.entries import Entry
from game.rules.siege.hooks.rosters.looks import arm_art, carrying
from game.rules.siege.hooks.rosters.parties import Arm, Muster, Recruit, units_of
from game.rules.siege.hooks.rosters.remarks import Remarks
from game.rules.siege.hooks.rosters.statlines import is_model, model_from
from game.rules.siege.hooks.rosters.values import key_of, stems
from game.rules.siege.hooks.rosters.weapons import bonus_of, fires_once, weapon_from
from game.rules.siege.profiles import Codex, Members, Model, Squad, Weapon

_GAME_IDS = ("e1ebd931-a209-3ce4-87b4-d9918d25530b", "ca571888-56a9-c58e-ddaf-54f4713538bc")  # 7th, and Heresy 1
_FAMILY = re.compile(r"40[,. ]?000|40k|heresy|30k")
_OTHER_EDITION = re.compile(r"\b(2nd|3rd|[4589]th|1\dth|v2|2022)\b|kill.?team|epic|imperialis")
_LATER_COLUMNS = {"m", "move", "movement", "oc"}
_TROOP_COLUMNS = {"unit type", "ws", "bs", "s", "t", "w", "i", "a", "ld", "save"}
_MOST_POINTS, _MOST_IN_ROW = 100_000, 50


class SiegeRosterReader(RosterReader):
    games = "Warhammer 40,000 6th and 7th edition, and Horus Heresy 1"

    def reads(self, roster: Roster) -> bool:
        if roster.game_id in _GAME_IDS:
            return True
        lines = [line for top in roster.selections for each in top.tree() for line in each.statlines]
        columns, game = [line.values.keys() for line in lines if is_model(line)], roster.game.lower()
        if _OTHER_EDITION.search(game) or any(_LATER_COLUMNS & line.values.keys() for line in lines):
            return False
        if _FAMILY.search(game):
            return bool(columns or re.search("[67]th", game))
        return any(each >= _TROOP_COLUMNS for each in columns)

    def convert(self, roster: Roster, profiles: Codex) -> Conversion:
        return _Army(profiles).of(roster)


class _Army:
    def __init__(self, shipped: Codex) -> None:
        self._shipped, self._remarks = shipped, Remarks()
        self._own: dict[str, dict[str, Any]] = {"weapons": {}, "models": {}, "squads": {}}
        self._ids: dict[object, str] = {}
        self._taken = {*shipped.weapons, *shipped.models, *shipped.squads}
        self._units: list[Entry] = []
        self._costs: list[float] = []
        self._rank: list[tuple[bool, bool]] = []  # whether it is named as the warlord, and whether it is an HQ
        self._models = 0

    def of(self, roster: Roster) -> Conversion:
        remarks = self._remarks
        for top in roster.selections:
            remarks.unit = top.name
            if recruits := Muster(top, remarks).recruits:
                self._enlist(top, recruits)
            else:
                self._note_setting(top)
        remarks.unit = ""
        for rule in roster.rules:
            remarks.unplayed("Special rule", rule)
        if not self._units:
            raise RosterError("the list has no models")
        total = sum(top.total for top in roster.selections)
        if roster.stated_points is not None and abs(roster.stated_points - total) > 0.5:
            remarks.guess(f"The list states {roster.stated_points:g} points, but its entries come to {total:g}")
        self._price(total)
        best = max(range(len(self._units)), key=self._rank.__getitem__)
        if any(self._rank[best]):
            self._units[best] = replace(self._units[best], warlord=True)
        sizes = (sum(row.count for row in self._own["squads"][unit.profile].members) for unit in self._units)
        profiles = {table: entries for table, entries in self._own.items() if entries}
        return Conversion(tuple(self._units), profiles, tuple(sizes), tuple(remarks.lines()))

    def _note_setting(self, top: Selection) -> None:
        chosen = ", ".join(each.name for each in list(top.tree())[1:])
        self._remarks.unit = ""
        self._remarks.unplayed("Entry with no models", f"{top.name} ({chosen})" if chosen else top.name)
        if top.total:
            self._remarks.guess(f"{top.name} has no models, so its {top.total:g} points go to the first unit")
        self._remarks.unit = top.name
        for each in top.tree():
            for name in (*each.rules, *(line.name for line in each.statlines)):
                self._remarks.unplayed("Special rule", name)

    def _enlist(self, top: Selection, recruits: list[Recruit]) -> None:
        units, first = list(units_of(recruits)), len(self._units)
        self._models += len(recruits)
        if first + len(units) > MOST_UNITS or self._models > MOST_MODELS:
            raise RosterError(f"too large: an army may have {MOST_UNITS} units and {MOST_MODELS:,} models")
        warlord = any(key_of(each.name) == "warlord" for each in top.tree())
        riders: list[Model] = []
        for place, (unit, cost) in enumerate(zip(units, _costs(top, units), strict=True)):
            if len(unit) > MOST_MODELS_IN_UNIT:
                raise RosterError(f"{top.name} has {len(unit)} models, and a unit may have {MOST_MODELS_IN_UNIT}")
            rows = tuple(self._rows(unit, round(max(0, min(cost, _MOST_POINTS)))))
            models = [self._own["models"][row.model] for row in rows for _ in range(row.count)]
            on_foot = models[0].kind == "infantry"
            title = unit[0].party.name if on_foot else unit[0].source.name
            name = self._unused_name(re.sub(r",? *\bCompulsory$", "", title) or title)
            squad = Squad(name=name, points=0, troops=on_foot and "troops" in top.category.lower(), members=rows)
            self._units.append(Entry(profile=self._stored("squads", squad, f"{name} unit"), name=name))
            self._costs.append(cost)
            leads = not place and not models[0].is_fixed
            self._rank.append((leads and warlord, leads and top.category.lower().startswith("hq")))
            if not place and on_foot:
                riders = models
            elif riders and models[0].capacity and self._can_carry(name, models[0], riders):
                self._units[first], riders = replace(self._units[first], aboard=name), []

    def _can_carry(self, name: str, transport: Model, riders: Sequence[Model]) -> bool:
        on_foot = not any({"jump", "jetbike", "monstrous"} & set(rider.rules) for rider in riders)
        fits = on_foot and sum(rider.places for rider in riders) <= transport.capacity
        if not fits:
            self._remarks.guess(f"{name} cannot hold its squad, which starts on foot")
        return fits

    def _rows(self, unit: list[Recruit], cost: int) -> Iterator[Members]:
        """Like models with like weapons are one row, and the rank and file come first."""
        armed = Counter[tuple[Model, tuple[str, ...]]]()
        for recruit in unit:
            model = model_from(recruit.line, recruit.rules, recruit.gear, self._remarks)
            weapons = [weapon for arm in recruit.arms for weapon in self._weapons(arm, model)]
            if not weapons and model.kind != "building":
                self._remarks.guess(f"{model.name} has no weapon in the list, and fights unarmed")
            if len(weapons) > MOST_WEAPONS:
                raise RosterError(f"{model.name} has {len(weapons)} weapons, and a model may have {MOST_WEAPONS}")
            armed[model, tuple(self._stored("weapons", weapon, weapon.name) for weapon in weapons)] += 1
        usual: dict[Model, tuple[str, ...]] = {}
        for (model, keys), number in armed.most_common():
            standard = usual.setdefault(model, keys)
            stored = replace(model, weapons=standard, points=cost if len(unit) == 1 else 0)
            key = self._stored("models", stored, model.name)
            art = "" if keys == standard else carrying(model, [self._own["weapons"][it] for it in keys])
            for done in range(0, number, _MOST_IN_ROW):
                size = min(_MOST_IN_ROW, number - done)
                yield Members(model=key, count=size, weapons=None if keys == standard else keys, art=art)

    def _weapons(self, arm: Arm, model: Model) -> list[Weapon]:
        if not arm.lines:
            return self._stand_in(arm.name)
        weapons = []
        for line in arm.lines:
            if weapon := weapon_from(line, arm.rules, self._remarks):
                if fires_once(line):
                    self._remarks.guess(f"{arm.name} is played as one weapon that may fire every turn")
                if weapon.type == "melee" and (bonus := bonus_of(line)):
                    weapon = replace(weapon, strength=min(10, model.strength + bonus))
                weapons.append(replace(weapon, art=arm_art(weapon)) if model.kind == "titan" else weapon)
        modes = [weapon for weapon in weapons if weapon.type != "melee"]
        names = [stems(weapon.name) for weapon in modes]
        is_one_gun = len(modes) > 1 and (set.intersection(*names) or {"frag", "krak"} <= set.union(*names))
        if is_one_gun and (model.kind != "infantry" or "monstrous" in model.rules):  # it would fire them all at once
            best = max(modes, key=lambda weapon: (not weapon.minimum, weapon.strength * weapon.shots))
            self._remarks.guess(f"{arm.name} has several ways to fire, and only {best.name} is played")
            return [weapon for weapon in weapons if weapon is best or weapon not in modes]
        return weapons

    def _stand_in(self, name: str) -> list[Weapon]:
        known = (it for key, it in self._shipped.weapons.items() if stems(name) in (stems(key), stems(it.name)))
        if weapon := next(known, None):
            self._remarks.guess(f"{name} has no profile, so our own {weapon.name} is its stand-in")
            return [weapon]
        if key_of(name) != "warlord":
            self._remarks.unplayed("Option with no profile", name)
        return []

    def _stored(self, table: str, entry: Weapon | Model | Squad, name: str) -> str:
        if entry not in self._ids:
            keys = (slug(name) + f"-{number}" * (number > 1) for number in count(1))
            key = self._ids[entry] = next(key for key in keys if key not in self._taken)
            self._taken.add(key)
            self._own[table][key] = entry
        return self._ids[entry]

    def _unused_name(self, name: str) -> str:
        taken = {unit.name for unit in self._units}
        names = (f"{name[: LONGEST_NAME - 4].strip()} {number}" if number > 1 else name for number in count(1))
        return next(name for name in names if name not in taken)

    def _price(self, total: float) -> None:
        """In whole points, none below zero, that still come to the list's total."""
        prices = [max(0, round(cost)) for cost in self._costs]
        owed = max(0, round(total)) - sum(prices)
        for place, unit in enumerate(self._units):
            price = max(0, prices[place] + owed)
            owed -= price - prices[place]
            if price > _MOST_POINTS:
                raise RosterError(f"{unit.name} costs {price:,} points, and a unit may cost {_MOST_POINTS:,}")
            self._own["squads"][unit.profile] = replace(self._own["squads"][unit.profile], points=price)


def _costs(top: Selection, units: list[list[Recruit]]) -> list[float]:
    """Each selection's points are shared by the units that it leads to. A squad's go to its troops, if it has any."""
    costs = [0.0] * len(units)

    def charge(selection: Selection, payers: list[int]) -> None:
        tree = set(selection.tree())
        own = [place for place, unit in enumerate(units) if any(it.source is selection for it in unit)]
        below = [place for place, unit in enumerate(units) if any(it.source in tree for it in unit)]
        troops = [place for place in below if "t" in units[place][0].line.values][:1]
        payers = own or troops or below or payers
        for place in payers:
            costs[place] += selection.points / len(payers)
        for child in selection.children:
            charge(child, payers)

    charge(top, [0])
    return costs
