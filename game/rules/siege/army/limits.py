"""What a scenario may hold: the table, the fortress and the two forces."""

from collections.abc import Callable, Iterator

from game.content.errors import unknown
from game.engine.setup import SIDES, Problem, Setup
from game.rules.common.wording import counted
from game.rules.siege.army.entries import VOID_SHIELD_POINTS, Entry, Mission
from game.rules.siege.components import ATTACKER, DEFENDER
from game.rules.siege.profiles import Codex, Model
from game.rules.siege.switches import ESCALATION

TABLE = (96, 72)
DEEPEST_FORTRESS = 30
TURNS = 8
RELAY_REACH = 3
DEFENDER_SHARE = 0.75
_MOST_RUINS = {False: 4, True: 2}  # by whether they are inside


def army_problems(setup: Setup) -> list[Problem]:
    mission: Mission | None = setup.scenario.mission
    if mission is None:
        return [Problem((), "a siege needs a `mission`, with its `points` and its `fortress`")]
    unknowns = [problem for side in SIDES for problem in _unknowns(setup, mission, side)]
    forces = (problem for side in SIDES for problem in _force(setup, mission, side))
    return unknowns or [*_field(setup, mission), *forces]


def _unknowns(setup: Setup, mission: Mission, side: int) -> Iterator[Problem]:
    book: Codex = setup.profiles
    entries: tuple[Entry, ...] = setup.scenario.armies[side].units
    models = [key for key, model in book.models.items() if model.kind != "section"]
    names = [entry.name for entry in entries]
    for index, entry in enumerate(entries):
        place = ("armies", side, "units", index)
        wanted = [
            ("profile", "profile", entry.profile, [*book.squads, *models]),
            ("leader", "character", entry.leader, [key for key in models if "character" in book.models[key].rules]),
            ("section", "section", entry.section, [work.name for work in mission.fortress]),
            ("aboard", "transport", entry.aboard, [name for name in names if name != entry.name]),
            *(("members", "model", each.model, models) for each in entry.members),
            *(("members", "weapon", key, list(book.weapons)) for each in entry.members for key in each.weapons or ()),
        ]
        for key, what, name, known in wanted:
            if (name or key == "profile") and name not in known:
                yield Problem((*place, key), unknown(what, name, known))
        if sum(map(bool, (entry.at, entry.section, entry.aboard))) > 1:
            yield Problem(place, "give only one of `at`, `section` and `aboard`")
        if entry.name in names[:index]:
            yield Problem((*place, "name"), f"another unit of this army is called '{entry.name}'")


def _field(setup: Setup, mission: Mission) -> Iterator[Problem]:
    scenario = setup.scenario
    width, (left, top, right, bottom) = scenario.table.width, scenario.armies[DEFENDER].zone
    if not mission.small and scenario.table.size != TABLE:
        yield Problem(
            ("table",), 'a siege is played on a table 96" wide and 72" deep, unless it is `small`', "siege.table"
        )
    if not mission.small and scenario.rounds < TURNS:
        yield Problem(("rounds",), f"a siege lasts at least {TURNS} turns, unless it is `small`", "siege.length")
    if (left > 0 and right < width) or right - left > DEEPEST_FORTRESS:
        cause = f'this zone is the fortress: it must touch a short table edge and be {DEEPEST_FORTRESS}" deep at most'
        yield Problem(("armies", DEFENDER, "zone"), cause, "siege.table")
    if not any(work.kind == "gate" for work in mission.fortress):
        yield Problem(("mission", "fortress"), "a fortress needs at least one gate", "siege.fortress.armour")
    ruins = [feature.shape().at for feature in scenario.terrain if feature.kind == "ruin"]
    for inside, most in _MOST_RUINS.items():
        if sum((left <= x <= right and top <= y <= bottom) == inside for x, y in ruins) > most:
            where = "inside" if inside else "outside"
            yield Problem(("terrain",), f"there may be at most {most} ruins {where} the fortress", "siege.table")
    relays = [goal.at for goal in scenario.objectives]
    if len(relays) != 1 or not (left <= relays[0][0] <= right and top <= relays[0][1] <= bottom):
        yield Problem(("objectives",), "a siege has one objective, the relay, inside the fortress", "siege.score.relay")
    if any(goal.radius != RELAY_REACH for goal in scenario.objectives):
        cause = f'the relay is held from within {RELAY_REACH}", so its `radius` is {RELAY_REACH}'
        yield Problem(("objectives",), cause, "siege.score.relay")
    for index, work in enumerate(mission.fortress):
        if any(other.name == work.name for other in mission.fortress[:index]):
            yield Problem(("mission", "fortress", index, "name"), f"another section is called '{work.name}'")
        if work.void_shield and not ESCALATION.on(setup):
            cause = "void shields need the option `escalation`"
            yield Problem(("mission", "fortress", index, "void_shield"), cause, "siege.void-shields")


def points_of(setup: Setup, side: int) -> int:
    shields = sum(work.void_shield for work in setup.scenario.mission.fortress) if setup.scenario.mission else 0
    units: int = sum(entry.cost(setup.profiles) for entry in setup.scenario.armies[side].units)
    return units + VOID_SHIELD_POINTS * shields * (side == DEFENDER)


def _force(setup: Setup, mission: Mission, side: int) -> Iterator[Problem]:
    book: Codex = setup.profiles
    entries: tuple[Entry, ...] = setup.scenario.armies[side].units
    models = [book.models[entry.models(book)[0].model] for entry in entries]
    reduced = side == DEFENDER and mission.forces == "reduced"
    allowed, spent = int(mission.points * (DEFENDER_SHARE if reduced else 1)), points_of(setup, side)
    if spent > allowed:
        shields = spent - sum(entry.cost(book) for entry in entries)
        yield Problem(
            ("armies", side),
            f"this army costs {spent} points, and may have {allowed}"
            + f" ({shields} of its cost is the fortress's void shields)" * bool(shields),
            f"siege.forces.{mission.forces}",
        )
    if sum(entry.warlord for entry in entries) > 1:
        yield Problem(("armies", side), "an army has only one warlord", "siege.score.secondary")
    length = sum(work.length or book.models[work.kind].width for work in mission.fortress)
    attacker, guns = side == ATTACKER, int(length // 12)

    def fires(model: Model, rule: str) -> bool:
        return any(book.weapons[weapon].rule == rule for weapon in model.weapons)

    caps: list[tuple[str, str, int, Callable[[Model], bool]]] = [
        ("siege.fortifications", "fortification", 4 if attacker else 2, lambda it: it.kind == "building"),
        ("siege.emplacement.limit", "emplacement", 0 if attacker else guns, lambda it: "emplacement" in it.rules),
        ("siege.artillery.heavy", "heavy gun", 0 if attacker else 3, lambda it: fires(it, "siege.artillery.heavy")),
        ("siege.artillery.light", "light gun", 3 * attacker, lambda it: fires(it, "siege.artillery.light")),
        ("siege.tunneller.arrival", "tunnelling drill", 3 * attacker, lambda it: it.kind == "tunneller"),
        ("siege.breacher.contact", "breaching drill", 3 * attacker, lambda it: "breaching-drill" in it.rules),
    ]
    for rule, what, most, counts in caps:
        if (count := sum(map(counts, models))) > most:
            yield Problem(
                ("armies", side), f"this army has {counted(count, what)}, and may have {most or 'none'}", rule
            )
    for index, (entry, model) in enumerate(zip(entries, models, strict=True)):
        place, members = ("armies", side, "units", index), entry.models(book)
        if (model.kind == "titan" or entry.void_shield) and not ESCALATION.on(setup):
            yield Problem(place, "super-heavies and void shields need the option `escalation`", "siege.fortress.armour")
        if entry.void_shield and model.kind != "building":
            yield Problem((*place, "void_shield"), "only a building or a section can buy one", "siege.void-shields")
        if sum(each.count for each in members) > 1 and any(book.models[it.model].kind != "infantry" for it in members):
            yield Problem(place, "only infantry come in units of more than one model")
