"""How `hard` shoots: it shares the side's guns among the targets, and fires first whichever leaves the best volley."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from game.engine.answers import Pick, Spot
from game.engine.components import name_of, side_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import ChooseUnit
from game.rules.common.hitting import IMPOSSIBLE
from game.rules.common.wording import counted
from game.rules.titans.components import Titan, Worth
from game.rules.titans.models import codex, on_table, standing, words
from game.rules.titans.shooting.barrels import Barrel, ready_barrels
from game.rules.titans.shooting.phase import LATER, Shoot, can_shoot
from game.rules.titans.shooting.targets import nearer_claim
from game.rules.titans.tactics.firepower import shield_points
from game.rules.titans.tactics.foresight.attrition import VITALS, Fire, Fires, harm, in_order, rehearsed
from game.rules.titans.tactics.foresight.stances import fire_of
from game.rules.titans.tactics.gunnery import endangers_friends, possible_shots
from game.rules.titans.tactics.reasons import ALL_FIRED, NO_SHOT, Idea, first_allowed, points
from game.slices import Sliced

Gun = tuple[str, str]  # a unit and one of its batteries
Targets = dict[Gun, str]

_MOST_TITANS = 4  # whose fire is planned together
_PASSES = 2
_WORTH_A_CHANGE = 2  # points, for breaking off one unit's fire to use another's


class Opening(Struct, frozen=True):
    """A plan's first shot, and what all the fire at that target is then worth."""

    gun: Gun
    enemy: str
    aim: str
    regret: float  # beside the best first shot at the same target
    volley: float


class FirePlan:
    """For some units' guns. Call `survey` first."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.fires: dict[Gun, dict[str, Fire]] = {}
        self.pieces: dict[tuple[Gun, str], str] = {}
        self.declared: dict[str, Fires] = {}  # shots that come before all the plan's own

    def survey(self, groups: Iterable[str]) -> Sliced[None]:
        world = self.world
        for group in groups:
            ready = ready_barrels(world, group)
            for shot in possible_shots(world, group, ready):
                barrel = shot.battery.gun
                guns = [gun for gun in ready if gun.battery == barrel.battery]
                fire = fire_of(shot.battery, world.has(group, Titan), shot.need)
                yield from rehearsed(world, shot.piece, fire)
                useful = (shot.need < IMPOSSIBLE or barrel.weapon.flame) and self._harm(shot.enemy, [fire]) > 0
                if useful and not endangers_friends(world, shot) and not nearer_claim(world, guns, shot.piece):
                    self.fires.setdefault((group, barrel.battery), {})[shot.enemy] = fire
                    self.pieces[(group, barrel.battery), shot.enemy] = shot.piece
                yield
            self._one_kind_each(group, ready)

    def _one_kind_each(self, group: str, ready: Sequence[Barrel]) -> None:
        """A launcher's kinds of missile are batteries of their own, but only the best can be fired."""
        kinds: dict[tuple[str, str], list[Gun]] = {}
        for barrel in ready:
            kinds.setdefault((barrel.piece, barrel.armed.mount.id), []).append((group, barrel.battery))
        for guns in kinds.values():
            for spare in sorted((gun for gun in guns if gun in self.fires), key=lambda gun: self._alone(gun)[0])[:-1]:
                del self.fires[spare]

    def best(self) -> Sliced[tuple[float, Targets]]:
        """From each gun at its own best target, or all at one Titan, moving single guns while that gains."""
        own = {gun: self._alone(gun)[1] for gun in self.fires}
        titans = dict.fromkeys(e for fires in self.fires.values() for e in fires if self.world.has(e, Titan))
        starts = [own, *({gun: t if t in self.fires[gun] else own[gun] for gun in own} for t in titans)]
        worth, plan = -1.0, own
        for start in starts:
            if (tried := self.worth(start)) > worth:
                worth, plan = tried, start
            yield
        for _ in range(_PASSES):
            before = worth
            for gun, enemy in ((gun, enemy) for gun, fires in self.fires.items() for enemy in fires):
                if enemy != plan[gun] and (tried := self.worth(plan | {gun: enemy})) > worth + 0.01:
                    worth, plan = tried, plan | {gun: enemy}
                yield
            if worth == before:
                break
        return worth, plan

    def worth(self, plan: Mapping[Gun, str]) -> float:
        enemies = dict.fromkeys((*self.declared, *plan.values()))
        return sum(self._harm(e, self.declared.get(e, ()) + self._volley(plan, e)) for e in enemies)

    def openings(self, plan: Mapping[Gun, str]) -> Sliced[list[Opening]]:
        """Best first. The chief target comes first, so that guns it turns out not to need are left for others."""
        found = []
        for enemy in dict.fromkeys(plan.values()):
            tried = {}
            for gun in (gun for gun in plan if plan[gun] == enemy):
                fire, rest = self.fires[gun][enemy], self._volley({g: e for g, e in plan.items() if g != gun}, enemy)
                aims = self.world.has(enemy, Titan) and not codex(self.world).weapons[fire.weapon_id].flame
                for aim in ("", *VITALS) if aims else ("",):
                    yield from rehearsed(self.world, standing(self.world, enemy)[0], replace(fire, aim=aim))
                    tried[gun, aim] = self._harm(enemy, (replace(fire, aim=aim), *rest))
                    yield
            most = max(tried.values())
            found += [Opening(gun, enemy, aim, most - worth, most) for (gun, aim), worth in tried.items()]
        # At troops, markers go first, while there are most of them to fall on.
        return sorted(found, key=lambda each: (each.regret, -each.volley, not self._has_marker(each)))

    def _has_marker(self, opening: Opening) -> bool:
        return bool(codex(self.world).weapons[self.fires[opening.gun][opening.enemy].weapon_id].template)

    def _volley(self, plan: Mapping[Gun, str], enemy: str) -> Fires:
        return in_order(self.fires[gun][enemy] for gun in plan if plan[gun] == enemy)

    def _alone(self, gun: Gun) -> tuple[float, str]:
        return max((self._harm(enemy, [fire]), enemy) for enemy, fire in self.fires[gun].items())

    def _harm(self, enemy: str, fires: Iterable[Fire]) -> float:
        return harm(self.world, standing(self.world, enemy)[0], tuple(fires))


def planned(world: World, group: str) -> Sliced[FirePlan]:
    """For a unit, and the Titans that have yet to fire."""
    friends = on_table(world, side_of(world, group))
    titans = [each for each in friends if each != group and world.has(each, Titan) and can_shoot(world, each)]
    plan = FirePlan(world)
    yield from plan.survey([group])
    if world.has(group, Titan) or any(world.has(enemy, Titan) for fires in plan.fires.values() for enemy in fires):
        yield from plan.survey(titans[: _MOST_TITANS - 1])
    return plan


def next_to_fire(world: World, decision: ChooseUnit) -> Thinking:
    able = [option.id for option in decision.options if option.refusal is None]
    for group in sorted((g for g in able if not world.has(g, Titan)), key=lambda g: world.get(g, Worth).points):
        plan = FirePlan(world)
        yield from plan.survey([group])
        if plan.fires:
            yield f"{name_of(world, group)} is next: light guns fire first, and the big ones finish what is left"
            return Pick(group)
    for titan in (group for group in able if world.has(group, Titan)):
        plan = yield from planned(world, titan)
        for opening in (yield from plan.openings((yield from plan.best())[1]))[:1]:
            firer, enemy = (name_of(world, each) for each in (opening.gun[0], opening.enemy))
            yield f"{firer} is next: it opens the best volley, worth {points(opening.volley)} against {enemy}"
            return Pick(opening.gun[0])
    return (yield from first_allowed(decision, [ALL_FIRED]))


def fire_by_plan(world: World, decision: Shoot) -> Thinking:
    plan = yield from planned(world, decision.subject)
    targets = (yield from plan.best())[1]
    openings = yield from plan.openings(targets)
    own = [opening for opening in openings if opening.gun[0] == decision.subject]
    ideas = [_order(plan, targets, opening) for opening in own]
    if own and own[0].regret > _WORTH_A_CHANGE and world.has(decision.subject, Titan):
        other = name_of(world, openings[0].gun[0])
        ideas.insert(0, (Pick(LATER), f"Waits for {other} to fire first, which gains {points(own[0].regret)}"))
    return (yield from first_allowed(decision, [*ideas, NO_SHOT]))


def _order(plan: FirePlan, targets: Targets, opening: Opening) -> Idea:
    world, enemy = plan.world, opening.enemy
    weapon = codex(world).weapons[plan.fires[opening.gun][enemy].weapon_id].name.lower()
    settings = {"weapon": opening.gun[1]} | ({"aim": opening.aim} if opening.aim else {})
    others, name = list(targets.values()).count(enemy) - 1, name_of(world, enemy)
    worth = f"{points(opening.volley)} of harm" + " with the guns to follow" * bool(others)
    if opening.aim:
        why = (
            "what gets past its shields should land there" if shield_points(world, enemy) else "no shield is in the way"
        )
        text = f"Aims the {weapon} at {name}'s {words(opening.aim)}: {why}, for {worth}"
    elif world.has(enemy, Titan) and (shields := shield_points(world, enemy)):
        text = f"Fires the {weapon} at {name} to wear down {counted(shields, 'point')} of shields: {worth}"
    else:
        text = f"Fires the {weapon} at {name}, its best target: {worth}"
    return Spot(piece=plan.pieces[opening.gun, enemy], settings=settings), text
