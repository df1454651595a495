"""Data sheets."""

from collections import Counter

from game.engine.components import Group, name_of, side_of
from game.engine.setup import SIDES
from game.engine.views import Card, Gauge, Line, pips
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.siege.components import Company, Figure, Post, Section
from game.rules.siege.fortress.garrisons import crew, describe, posted
from game.rules.siege.fortress.gates import FORCE, FORCERS, pushing
from game.rules.siege.fortress.layout import keyholes
from game.rules.siege.models import codex, damage_of, lead_model, living, model_of, passengers, wounds_left
from game.rules.siege.profiles import NONE, Model, Weapon
from game.rules.siege.switches import ESCALATION
from game.rules.siege.views import badges

_RULE_OF_KIND = {
    "infantry": "siege.base.shooting",
    "titan": "siege.base.titans",
    "flyer": "siege.base.flyers",
    "building": "siege.base.buildings",
    "section": "siege.fortress.armour",
    "tunneller": "siege.tunneller.arrival",
}
_RULE_OF_FLAG = {
    "emplacement": "siege.emplacement.fire",
    "artillery": "siege.artillery.aim",
    "breaching-drill": "siege.breacher.contact",
}


def _rule_of(model: Model) -> str:
    own = (_RULE_OF_FLAG[flag] for flag in model.rules if flag in _RULE_OF_FLAG)
    return next(own, _RULE_OF_KIND.get(model.kind, "siege.base.vehicles"))


def weapon_summary(weapon: Weapon) -> str:
    wielder = "own S" if weapon.multiplier == 1 else f"S x{weapon.multiplier}"
    centre = f"/{weapon.centre_strength}" * bool(weapon.centre_strength)
    power = (
        "Destroyer" if "destroyer" in weapon.rules else f"S{weapon.strength}{centre}" if weapon.strength else wielder
    )
    reach = "melee," if weapon.type == "melee" else "template" if weapon.template else f'{weapon.range:g}"'
    reach = f'{weapon.minimum:g}"+' if weapon.minimum else reach
    parts = [f"{reach} {power} AP{weapon.ap if weapon.ap < NONE else '-'}"]
    parts += [weapon.type.replace("-", " ") + (f" {weapon.shots}" if weapon.shots > 1 else "")] * (
        weapon.type != "melee"
    )
    return ", ".join(parts + [f'{weapon.blast:g}" blast'] * bool(weapon.blast))


def _stats(world: World, piece: str, model: Model, rule: str) -> list[Line]:
    values: dict[str, object] = {"WS": model.ws, "BS": model.bs, "S": model.strength, "T": model.toughness}
    values |= {"I": model.initiative, "A": model.attacks}
    if model.kind == "infantry":
        saves = [f"{save}+" for save in (model.save, model.invulnerable) if save < NONE]
        values |= {"W": model.wounds, "Ld": model.leadership, "Sv": "/".join(saves) or "-"}
    else:
        less = damage_of(world, piece).armour_lost + (model.kind == "section" and not ESCALATION.on(world.setup))
        faces = ("AV",) if len(set(model.armour)) == 1 else ("Front", "Side", "Rear")
        values |= {face: armour - less for face, armour in zip(faces, model.armour, strict=False)}
    return [Line(label, str(value), rule) for label, value in values.items() if value]


def card(world: World, group: str) -> Card:
    every, model, book = world.get(group, Group).pieces, lead_model(world, group), codex(world)
    rule, alive, company = _rule_of(model), living(world, group), world.find(group, Company)
    if model.kind == "infantry":
        fills = tuple(wounds_left(world, it) / model_of(world, it).wounds if it in alive else 0 for it in every)
        gauges = [Gauge("Models", fills, f"{len(alive)} of {len(every)}")]
    else:
        left = wounds_left(world, group) if alive else 0
        gauges = [Gauge("Hull points", pips(left, model.wounds), f"{left} of {model.wounds}")]
    if shields := world.get(every[0], Figure).shields:
        up = shields - damage_of(world, group).shields_down
        gauges.insert(
            0,
            Gauge("Void shields", pips(up, shields), f"{up} of {shields}", mood="shield"),
        )
    carried = Counter(
        key
        for piece in alive
        for index, key in enumerate(world.get(piece, Figure).weapons)
        if index not in damage_of(world, piece).guns_lost
    )
    weapons = [
        Line(f"{count} x " * (count > 1) + weapon.name, weapon_summary(weapon), weapon.rule or "siege.base.shooting")
        for weapon, count in ((book.weapons[key], count) for key, count in carried.items())
    ]
    squad = book.squad(company.profile) if company else None
    return Card(
        title=name_of(world, group),
        subtitle=f"{squad.name}, {company.points} points" if squad and company else model.name,
        side=side_of(world, group),
        original=model.origin == "original",
        stats=tuple(_stats(world, every[0], model, rule)),
        gauges=tuple(gauges),
        weapons=tuple(weapons),
        notes=tuple(_notes(world, group, model, rule)),
    )


def _notes(world: World, group: str, model: Model, rule: str) -> list[Line]:
    notes = [Line(badge, rule=rule) for badge in badges(world, group) if not badge[0].isdigit()]
    if (company := world.find(group, Company)) and company.troops:
        notes.append(Line("Troops", "can hold the relay", "siege.score.relay"))
    if company and company.warlord:
        notes.append(Line("Warlord", model_of(world, company.warlord).name, "siege.score.secondary"))
    if post := world.find(group, Post):
        notes.append(
            Line("Posted", describe(world, post), "siege.battlements" if post.level == "top" else "siege.keyholes.safe")
        )
    if (section := world.find(group, Section)) and section.kind != "gate" and not section.fallen:
        manned = f"{len(keyholes(world, group))}, with {counted(len(crew(world, group)), 'model')}"
        notes.append(Line("Keyholes", manned, "siege.keyholes.fire"))
        notes += [
            Line(name_of(world, it.group), world.get(it.group, Post).level, "siege.battlements")
            for it in posted(world, group)
        ]
    if section and section.kind == "gate" and not (section.fallen or section.open):
        ours, theirs = (pushing(world, group, side) for side in SIDES)
        notes.append(Line("Pushing", f"{ours} against {theirs}; it takes {max(FORCERS, theirs + 1)}", FORCE))
    notes += [Line("Carries", name_of(world, it), "siege.base.vehicles") for it in passengers(world, group)]
    return notes + [Line(", ".join(model.rules).replace("-", " ").capitalize(), rule=rule)] * bool(model.rules)
