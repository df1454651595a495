"""Close combat between Titans by their own system: WS against WS, with both sides striking at once."""

from msgspec import Struct

from game.dice.rolls import Modifier
from game.engine.components import active_side, base_of, name_of, side_of
from game.engine.decisions import Choose, Option, Steps
from game.engine.events import Cue, Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import between
from game.rules.common.hitting import IMPOSSIBLE, modified, roll_hits
from game.rules.common.wording import counted
from game.rules.titans.charts import chart_need
from game.rules.titans.combat.blows import blades, blow, can_parry, can_strike, is_behind, placed, skill_against
from game.rules.titans.components import Titan
from game.rules.titans.contact import titan_foes
from game.rules.titans.damage.casualties import record
from game.rules.titans.damage.hits import Hit
from game.rules.titans.damage.scenes import Scene, strike, victim_of
from game.rules.titans.damage.victims import Victim
from game.rules.titans.impairments import initiative
from game.rules.titans.models import has_charged, on_table, words
from game.rules.titans.switches import CORE_MELEE


class Attack(Struct):
    """One weapon's dice. `hits` is filled in as they are rolled and parried."""

    titan: str
    what: str
    victim: Victim
    hit: Hit
    dice: int
    need: int
    modifiers: tuple[Modifier, ...]
    hits: int = 0


def roll_needed(world: World, titan: str, foe: str) -> tuple[int, tuple[Modifier, ...]]:
    ours, theirs = skill_against(world, titan, foe), skill_against(world, foe, titan)
    found = [Modifier(f"WS {ours} against WS {theirs}", 0, "titans.melee.table")]
    if is_behind(world, foe, titan):
        found.append(Modifier("From the rear", 0, "titans.melee.rear"))
    if has_charged(world, titan):
        found.append(Modifier("Charging", 1, "titans.melee.charge-bonus"))
    if (slower := initiative(world, foe) - initiative(world, titan) - 1) > 0:
        found.append(Modifier("Lower Initiative", -slower, "titans.melee.initiative"))
    need = chart_need(ours, theirs)
    return IMPOSSIBLE if need is None else modified(need, tuple(found)), tuple(found)


class TitanCombat(EachOnce):
    name = "titan-combat"

    def run(self, world: World, entity: str) -> Procedure:
        if CORE_MELEE.on(world.setup):
            return
        attacks: list[Attack] = []
        # Every attack is declared before any damage is done, which is what makes the combat simultaneous.
        for side in (active_side(world), 1 - active_side(world)):
            for titan in on_table(world, side):
                if world.has(titan, Titan) and titan_foes(world, titan):
                    attacks += yield from _declare(world, titan)
        parried: set[str] = set()
        for titan in dict.fromkeys(attack.titan for attack in attacks):
            own = [attack for attack in attacks if attack.titan == titan]
            yield from _roll(world, own)
            foe, hitting = own[0].victim.id, [attack for attack in own if attack.hits]
            if hitting and foe not in parried and can_parry(world, foe, titan):
                parried.add(foe)
                yield from _parry(world, hitting)
        scene = Scene()
        for attack in attacks:
            if attack.hits and scene.living([attack.victim]):
                rule = "titans.melee.kick" if attack.hit.stomp else "titans.melee.location"
                text = f"{name_of(world, attack.titan)}'s {attack.what} strikes the {words(attack.hit.location)}"
                yield Note(rule, f"{text}: {counted(attack.hits, 'hit')}", side=side_of(world, attack.titan))
                scene = yield from strike(scene, attack.victim, attack.hit, attack.hits)
                record(world, scene)


def _declare(world: World, titan: str) -> Steps[list[Attack]]:
    name = name_of(world, titan)
    in_front = [foe for foe in titan_foes(world, titan) if can_strike(world, titan, foe)]
    if not in_front:
        yield Note("titans.melee.rear", f"{name} cannot attack to its rear", side=side_of(world, titan))
        return []
    options = [Option(foe, name_of(world, foe), pieces=(foe,)) for foe in in_front]
    choice = Choose(
        side_of(world, titan), f"choose whom {name} attacks", options, rule="titans.melee.attacks", subject=titan
    )
    victim = victim_of(world, (yield from choice).option)
    need, modifiers = roll_needed(world, titan, victim.id)
    attacks = []
    for weapon in (*blades(world, titan), None):
        what = weapon.name.lower() if weapon else "kick"
        hit = yield from placed(world, titan, what, victim, blow(world, titan, weapon))
        attacks.append(Attack(titan, what, victim, hit, 2 if weapon else 1, need, modifiers))
    return attacks


def _roll(world: World, attacks: list[Attack]) -> Procedure:
    titan, victim = attacks[0].titan, attacks[0].victim
    cue = Cue("strike", (between(base_of(world, titan).at, victim.base.at, 0.6),), victim.base.radius / 2)
    text = f"{name_of(world, titan)} attacks {victim.name}"
    yield Note("titans.melee.attacks", text, "action", (cue,), side=side_of(world, titan), by=(titan, victim.id))
    if attacks[0].need >= IMPOSSIBLE:
        yield Note("titans.melee.table", "It is outclassed, and cannot hit", modifiers=attacks[0].modifiers)
    for attack in attacks:
        label = attack.what.capitalize()
        attack.hits = yield from roll_hits(label, "titans.melee.table", attack.need, attack.dice, attack.modifiers)


def _parry(world: World, attacks: list[Attack]) -> Procedure:
    """The defender has one of these attacks' hits rolled again. The most damaging is offered first."""
    rule, defender = "titans.melee.parry", attacks[0].victim
    ranked = sorted(attacks, key=lambda attack: -attack.hit.damage.mean)
    choices = {f"{attack.what}:{attack.hit.location}": attack for attack in ranked}
    options = [
        Option(key, attack.what.capitalize(), f"{attack.hit.damage} to the {words(attack.hit.location)}")
        for key, attack in choices.items()
    ]
    prompt, side = f"choose the hit that {defender.name} parries", side_of(world, defender.id)
    attack = choices[(yield from Choose(side, prompt, options, rule=rule, subject=defender.id)).option]
    yield Note(rule, f"{defender.name} parries the {attack.what}", side=side)
    attack.hits += (yield from roll_hits("Re-roll", rule, attack.need, 1, ())) - 1
