"""How `hard` moves: it sifts places in reach by a quick look, and has the referee plot the best few."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.engine.answers import Answer, Pick, Route, Spot
from game.engine.components import Clock, name_of
from game.engine.decisions import Refusal
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.siege.components import Aboard, Arrived, Moved, NoCharge
from game.rules.siege.fortress.layout import first_wall, section_at
from game.rules.siege.models import Body, bodies, damage_of
from game.rules.siege.movement.courses import STAY, Move
from game.rules.siege.movement.marching import PACE, March
from game.rules.siege.movement.phase import DIG_IN
from game.rules.siege.movement.placing import SetDown
from game.rules.siege.movement.room import put
from game.rules.siege.shooting.barrels import COMBAT_SPEED
from game.rules.siege.tactics import endings, footwork
from game.rules.siege.tactics.endings import MEAN_RUN, Ending
from game.rules.siege.tactics.foresight.marksmanship import Choice
from game.rules.siege.tactics.foresight.outlook import Prospect
from game.rules.siege.tactics.foresight.positions import Judge, Verdict
from game.rules.siege.tactics.orders import LAST_DASH, dash_of, order_of
from game.rules.siege.tactics.plans import relay
from game.rules.siege.tactics.race import chance_there, relay_value, shortfall
from game.slices import Sliced, finished

_PLOTTED, _TURNED = 3, 3
_HEADINGS = range(0, 360, 45)
_SIDESTEPS = (-20, 20)  # round a crater, without giving up the advance
_SHOCK_AIMS = (0, -3, 3)  # inches to the side of the relay
_SPOTS = 24
_WORTH_MOVING = 1  # points
_SHELTERED = 0.15  # of the danger outside, for those aboard
IN_THE_RACE = 28  # inches from the relay
_RIDE = 10  # inches


class Manoeuvre:
    """One unit's move. Passengers are judged in a copy of the world in which they have got out.

    Without `searching`, it weighs the obvious moves alone.
    """

    def __init__(self, world: World, decision: Move | SetDown, searching: bool = True) -> None:
        self.real, self.decision, group = world, decision, decision.subject
        self.searching, self.hull = searching, None
        self.order = (dash_of(world, group) if searching else None) or order_of(world, group, shrewd=True)
        may_charge = not world.has(group, NoCharge)
        if aboard := world.find(group, Aboard):
            assert isinstance(decision, SetDown)
            self.hull = hull = bodies(world)[aboard.transport]
            ramps = hull.kind == "building" or {"assault-vehicle", "open-topped"} & set(hull.model.rules)
            may_charge = bool(ramps) and not world.has(hull.group, Arrived)
            world = _unloaded(world, decision)
        moved = world.find(group, Moved)
        self.world, self.body = world, bodies(world)[group]
        may_fire = world.the(Clock).phase != "assault" and not (moved and moved.mode == "run")
        self.judge = Judge(world, self.body, self.order, may_charge, may_fire)

    def verdict(self, answer: Answer) -> Verdict | None:
        """None for an answer that is refused, or that it cannot judge."""
        if answer == Pick(STAY) and self.hull:
            return self._aboard(self.hull)
        if isinstance(answer, Pick) and answer.option.startswith("board "):
            return self._aboard(bodies(self.world)[answer.option.split()[1]])
        ending = self._ending(answer)
        return self.judge(ending) if ending else None

    def _ending(self, answer: Answer) -> Ending | None:
        world, body, decision = self.world, self.body, self.decision
        if isinstance(answer, Route) and isinstance(decision, Move):
            return endings.after_route(world, decision, answer)
        if isinstance(answer, Spot) and isinstance(decision, SetDown):
            return endings.after_spot(world, body, decision, answer)
        match answer.option.split() if isinstance(answer, Pick) else []:
            case ["man", section, level]:
                return endings.after_manning(world, body, section, "top" if level == "top" else "inside")
            case ["close", key]:
                return endings.after_closing(world, body, key)
            case [order] if order in (STAY, DIG_IN):
                return replace(endings.standing_still(world, body), dives=order == DIG_IN)
        return None

    def _aboard(self, hull: Body) -> Verdict:
        world, judge, group = self.world, self.judge, self.body.group
        outside = judge(endings.guessed(world, self.body, hull.at, "none"))
        rolls = not (hull.model.is_fixed or damage_of(world, hull.group).immobile)
        drives = rolls and judge.moves > 0 and not (world.has(hull.group, Acted) or world.has(hull.group, Moved))
        there = chance_there(world, group, hull, hull.at, shortfall(world, hull, hull.at), judge.moves + drives)
        fires = (
            judge(endings.guessed(world, self.body, hull.at, "still")).now if hull.kind == "building" else Prospect()
        )
        return Verdict(
            fires,
            outside.ahead,
            _SHELTERED * outside.danger,
            relay_value(world, hull.side, {group: there}),
            judge.haste * _RIDE * (rolls and self.order is None and self.hull is not None),
        )

    def best(self) -> Sliced[Choice]:
        yield from self.judge.outlook.survey()
        stay = self.verdict(Pick(STAY))
        assert stay is not None
        moves: list[tuple[float, Answer, Verdict]] = [(stay.worth + _WORTH_MOVING, Pick(STAY), stay)]
        for answer in (yield from self._ideas(stay)):
            if self.decision.check(answer) is None and (verdict := self.verdict(answer)):
                moves.append((verdict.worth, answer, verdict))
            yield
        moves.sort(key=lambda it: -it[0])
        # A hull's facing decides what it can shoot, so a move that looks poor may be the best once it turns.
        turns = self.searching and self.body.kind != "infantry"
        refined = []
        for rank, (_, answer, verdict) in enumerate(moves):
            if rank == 0 or (turns and (rank < _TURNED or answer == Pick(STAY))):
                refined.append((yield from self._refined(answer, verdict)))
        answer, verdict = max(refined, key=lambda it: it[1].worth + _WORTH_MOVING * (it[0] == Pick(STAY)))
        return Choice(verdict.worth - stay.worth, answer, self._reason(answer, verdict, stay))

    def _refined(self, answer: Answer, verdict: Verdict) -> Sliced[tuple[Answer, Verdict]]:
        for variant in self._variants(answer, verdict):
            other = None if self.decision.check(variant) else self.verdict(variant)
            if other and other.worth > verdict.worth + 0.01:
                answer, verdict = variant, other
            yield
        return answer, verdict

    def _ideas(self, stay: Verdict) -> Sliced[list[Answer]]:
        decision, searching = self.decision, self.searching
        ideas: list[Answer] = [Pick(it.id) for it in decision.exits if it.id.split()[0] in ("man", "close", "board")]
        if isinstance(decision, Move):
            ideas += [finished(footwork.move(self.real, decision, self.order))] if self.order else []
            yield
        sifted = []
        places = _places(self.world, decision, self.body, self.order.points[0] if self.order else None)
        for at, mode in places if searching else ():
            length = distance(self.body.at, at) if isinstance(decision, Move) else PACE
            ending = endings.guessed(self.world, self.body, at, endings.footing_after(self.body, mode, length))
            sifted.append((self.judge(ending).worth, at, mode))
            yield
        sifted.sort(key=lambda it: -it[0])
        wanted = len(ideas) + _PLOTTED
        for rank, (worth, at, mode) in enumerate(sifted):
            if len(ideas) == wanted or (rank and worth <= stay.worth):
                break
            if decision.check(answer := self._towards(at, mode)) is None:
                ideas.append(answer)
            yield
        if not (searching and self.judge.moves) and distance(self.body.at, relay(self.world)) < IN_THE_RACE:
            # Every inch counts at the end, so the direct routes are always plotted.
            if isinstance(decision, Move):
                ideas += [self._towards(relay(self.world), mode) for mode in _modes(decision)]
            else:
                ideas.append(finished(footwork.set_down(self.real, decision, relay(self.world))))
        return [_settled(decision, answer) for answer in (*ideas, *(self._shocks() if self.searching else ()))]

    def _shocks(self) -> list[Answer]:
        """Only a tank shock gets a hull on to a relay that enemy troops have crowded."""
        decision, goal = self.decision, relay(self.world)
        near = self.judge.moves <= LAST_DASH and distance(self.body.at, goal) < IN_THE_RACE
        if not (near and isinstance(decision, Move) and "tank" in self.body.model.rules):
            return []
        across = bearing(self.body.at, goal) + 90
        return [decision.plot([step(goal, across, side)], None, {"mode": "ram"}) for side in _SHOCK_AIMS]

    def _towards(self, at: Point, mode: str) -> Answer:
        decision, body = self.decision, self.body
        if isinstance(decision, SetDown):
            return Spot(at)
        heading, length = bearing(body.at, at), distance(body.at, at)
        # A run is plotted for the best roll.
        goal = step(decision.start.at, heading, decision.budget(mode) if mode == "run" else length)
        return decision.plot([goal], None, {"mode": mode})

    def _variants(self, answer: Answer, verdict: Verdict) -> Iterator[Answer]:
        """The same move, turned to face the enemy, or with other standing orders."""
        decision, dials = self.decision, {dial.id for dial in self.decision.dials}
        if answer == Pick(STAY) and "nerve" in dials:
            yield Pick(DIG_IN)
        if isinstance(answer, Route | Spot):
            for dial, option in (("nerve", "dive"), ("then", "run")):
                if dial in dials:
                    yield replace(answer, settings=answer.settings | {dial: option})
        if (
            isinstance(decision, Move)
            and self.body.kind != "infantry"
            and (answer == Pick(STAY) or isinstance(answer, Route))
        ):
            route = answer if isinstance(answer, Route) else Route()
            at = route.points[-1] if route.points else self.body.at
            free = endings.guessed(self.world, self.body, at, "still")
            marks = [verdict.now.target, self.judge.outlook.attack(free.stance, may_charge=False).target]
            marks.append(self.judge.outlook.worst_enemy(free.stance))
            for group in dict.fromkeys(filter(None, marks)) if decision.mode(route.settings) != "ram" else ():
                yield replace(route, facing=bearing(at, bodies(self.world)[group].at))

    def _reason(self, answer: Answer, verdict: Verdict, stay: Verdict) -> str:
        now, target = verdict.now, name_of(self.world, verdict.now.target) if verdict.now.target else ""
        aim = f"to {'charge' if now.charge else 'fire at'} {target}: about {now.worth:.0f} points"
        if answer == Pick(STAY):
            if self.hull:
                return f"Stays aboard {name_of(self.world, self.hull.group)}: it is not needed outside yet"
            if verdict.work > 0:
                return verdict.deed
            if shortfall(self.world, self.body, self.body.at) <= 0 and self.judge.moves <= 1:
                return "Stands still, on the relay"
            return f"Stands still {aim}" if target else "Stands still: no move would gain anything"
        verb = self._verb(answer)
        gains = {
            "work": verdict.work - stay.work,
            "now": now.worth - stay.now.worth,
            "danger": stay.danger - verdict.danger,
            "relay": verdict.relay - stay.relay,
            "ahead": verdict.ahead - stay.ahead,
            "progress": verdict.progress - stay.progress,
        }
        chief = max(gains, key=gains.__getitem__)
        return {
            "work": verdict.deed or f"{verb}, to be of more use",
            "now": f"{verb} {aim}",
            "danger": f"{verb}, to cut the enemy's reply by about {gains['danger']:.0f} points",
            "relay": f"{verb} with the relay in mind: worth about {gains['relay']:.0f} points at the battle's end",
            "ahead": f"{verb} for next turn's attack: about {gains['ahead']:.0f} points better",
            "progress": self.order.why if self.order else f"{verb}, to keep up the advance",
        }[chief]

    def _verb(self, answer: Answer) -> str:
        if isinstance(answer, Pick):
            order, *where = answer.option.split()
            if order == "man":
                return (
                    f"Mans the {'battlement' if where[1] == 'top' else 'keyholes'} of {name_of(self.world, where[0])}"
                )
            return {"board": "Gets aboard", DIG_IN: "Takes cover"}.get(order, "Closes up")
        if isinstance(answer, Spot):
            return ("Gets out" if self.hull else "Leaves the wall") + " and runs" * ("then" in answer.settings)
        assert isinstance(answer, Route)
        manners = {"run": "Runs", "flat-out": "Goes flat out", "ram": "Drives straight on"}
        return manners.get(answer.settings.get("mode", ""), "Moves") if answer.points else "Turns"


def _settled(decision: Move | SetDown, answer: Answer) -> Answer:
    """Without a standing order to go to ground that is left from an earlier turn."""
    if isinstance(answer, Route | Spot) and decision.setting({}, "nerve") == "dive":
        return replace(answer, settings=answer.settings | {"nerve": "stand"})
    return answer


def can_judge(world: World, decision: Move | SetDown) -> bool:
    """Flyers and arrivals from reserve are left to the standing orders."""
    if isinstance(decision, Move):
        return decision.body.kind != "flyer"
    return "descend" in decision.ways or ("disembark" in decision.ways and decision.first_room() is not None)


def _unloaded(world: World, decision: SetDown) -> World:
    spot = decision.first_room()
    assert spot is not None
    places, copy = decision.plan(spot), world.copy()
    assert not isinstance(places, Refusal)
    copy.drop(decision.subject, Aboard)
    put(copy, places)
    return copy


def _modes(decision: Move) -> list[str]:
    return [it.id for it in decision.dials[0].options if it.refusal is None and it.id in ("move", "run", "flat-out")]


def _places(world: World, decision: Move | SetDown, body: Body, goal: Point | None) -> Iterator[tuple[Point, str]]:
    """Where the unit's middle might go, and how."""
    if isinstance(decision, SetDown):
        spots = decision.spots(next(iter(decision.ways.values())), relay(world))
        yield from ((it.at, "move") for it in (*spots[:4], *spots[4 :: 1 + len(spots) // _SPOTS]) if it.at)
        return
    ahead, size = bearing(body.at, goal or relay(world)), world.setup.scenario.table.size
    for mode in _modes(decision):
        most = decision.pace + MEAN_RUN if isinstance(decision, March) and mode == "run" else decision.budget(mode)
        lengths = [most] if mode != "move" or most <= COMBAT_SPEED else [COMBAT_SPEED, most]
        places = [step(body.at, ahead + swerve, length) for length in lengths for swerve in _HEADINGS]
        places += [step(body.at, ahead + swerve, most) for swerve in _SIDESTEPS]
        if mode == "move":
            places += [step(body.at, ahead + swerve, min(3, most / 2)) for swerve in _HEADINGS[::2]]
        places += [relay(world)] * (distance(body.at, relay(world)) <= most)
        for at in places:
            walled = section_at(world, at) or (not decision.flies(mode) and first_wall(world, body.at, at))
            if Shape(at, body.model.width / 2).inside(size) and not walled:
                yield at, mode
