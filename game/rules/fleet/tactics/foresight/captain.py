"""Where the `hard` bot moves a ship, and under which order."""

from msgspec import Struct

from game.engine.answers import Answer, Pick, Route
from game.engine.components import name_of, side_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import bearing, distance, step
from game.geometry.shapes import Shape
from game.rules.fleet.components import EmptyTubes, Holding, Hull, Order, Ramming
from game.rules.fleet.fields import shelters
from game.rules.fleet.movement.courses import Course, Helm
from game.rules.fleet.movement.krakens import clings
from game.rules.fleet.movement.phase import LATER, STEADY, Steer, route_of, to_move
from game.rules.fleet.movement.ramming import in_the_way, nerve_test
from game.rules.fleet.movement.sailing import exit_of, is_delivery
from game.rules.fleet.orders import MOVEMENT_ORDERS, chance_of, command_test
from game.rules.fleet.profiles import INCHES_A_PIP
from game.rules.fleet.ships import afloat, profile_of
from game.rules.fleet.tactics.estimates import Sketch, sketch
from game.rules.fleet.tactics.foresight.clashes import boarding_worth, ram_worth
from game.rules.fleet.tactics.foresight.exchanges import poses_of
from game.rules.fleet.tactics.foresight.lookahead import TORPEDO_RESERVE, Lookahead
from game.rules.fleet.tactics.foresight.stakes import fire_to_come, sunk_cost
from game.rules.fleet.tactics.helmsman import Chart
from game.rules.fleet.tactics.reasons import course_words, keeping_hold, points, trying
from game.rules.fleet.victory import DISENGAGED_SHARE
from game.slices import Sliced

_CAUTION = 0.9  # the weight of the enemy's reply against its own fire
_FORESIGHT = 0.8  # and that of its next turn's fire
# Shares of the ship's own points.
_AN_INCH_AWAY = 0.002
_AN_INCH_OF_CONVOY = 0.005
_SHELTER = 0.05
_CORNERED = 0.7
_LOST_ORDERS = 0.012  # of the points of each ship that a failed test leaves without orders
_AN_ORDER = 0.3  # points: it helps the enemy's own tests
_BOOSTS = ((10, 0.3), (14, 0.4), (18, 0.25), (22, 0.05))  # 4D6, in four steps


class Plan(Struct, frozen=True):
    """A course and its worth. `fire` is the part that its own attacks add, and `hits` are the enemy's reply."""

    worth: float
    course: Course
    fire: float = 0
    target: str = ""
    hits: float = 0
    boards: bool = False


class Captain:
    """Call `survey` first."""

    def __init__(self, world: World, ship: str) -> None:
        self.world, self.ship, self.chart = world, ship, Chart(world, ship)
        self.ahead = Lookahead(self.chart)
        self.survey = self.ahead.survey
        self.prizes: dict[str, float] = {}  # what boarding each enemy within reach would be worth

    def courses(self, own: Sketch, helm: Helm) -> list[Course]:
        gait, courses = helm.gait, self.chart.courses(own, helm)
        wishes = [[(0.0, gait.least + (gait.most - gait.least) * share)] for share in (0.25, 0.75)]
        middle = max(gait.run_up, (gait.most + gait.least) / 2)
        for angle in (gait.angle, -gait.angle, gait.angle / 2, -gait.angle / 2) if helm.turns else ():
            wishes += [[(0, middle), (angle, 0)], [(0, gait.run_up), (angle, middle - gait.run_up)]]
            wishes.append([(0, gait.most), (angle, 0)])
        courses += [course for wish in wishes if isinstance(course := helm.steer(wish), Course)]
        for enemy in self.chart.enemies:
            reach = enemy.profile.radius + own.profile.radius - 0.1
            if distance(enemy.at, own.at) <= gait.most + reach and self._prize(enemy.id) > 0:
                courses.append(helm.plot([step(enemy.at, bearing(enemy.at, own.at), reach)], None))
        return list(dict.fromkeys(courses))

    def _prize(self, enemy: str) -> float:
        if enemy not in self.prizes:
            self.prizes[enemy] = boarding_worth(self.world, self.ship, enemy)
        return self.prizes[enemy]

    def plans(self, order: Order, courses: list[Course]) -> Sliced[list[Plan]]:
        world, ahead, chart = self.world, self.ahead, self.chart
        own, poses = sketch(world, self.ship, order), poses_of([course.end for course in courses])
        fire, reply = ahead.fire(order, poses), ahead.reply(own, courses, poses)
        yield
        worths = _FORESIGHT * ahead.next_fire(poses) - _CAUTION * (reply.harm + reply.elsewhere)
        yield
        plans, quiet = [], -_CAUTION * float(reply.elsewhere.max())
        for index, course in enumerate(courses):
            if leaving := exit_of(world, course.path):
                plans.append(Plan(quiet + self._leaving(leaving[1]), course))
                continue
            attack, base = float(fire.worth[index]), Shape(course.path[-1], own.profile.radius)
            target, boards = chart.enemies[fire.target[index]].id if attack else "", False
            for enemy in chart.enemies:
                touches = distance(enemy.at, base.at) <= enemy.profile.radius + base.radius
                if touches and self._prize(enemy.id) > attack:
                    attack, target, boards = self._prize(enemy.id), enemy.id, True
            worth = float(worths[index]) + attack + self._seamanship(own, course, base)
            plans.append(Plan(worth, course, attack, target, float(reply.hits[index]), boards))
        return plans

    def _leaving(self, edge: str) -> float:
        world, chart, turns = self.world, self.chart, self.ahead.turns
        profile, hits = profile_of(world, self.ship), world.get(self.ship, Hull).hits
        if is_delivery(world, self.ship, edge):
            return chart.points
        if len(afloat(world, side_of(world, self.ship))) == 1:  # the battle would be lost
            return -2 * chart.points
        prize = chart.convoy_points * bool(chart.haven and profile.cargo)
        cost = DISENGAGED_SHARE * profile.points + prize + fire_to_come(profile, turns)
        return sunk_cost(profile, hits, turns, 0) - cost - _AN_INCH_OF_CONVOY * chart.points * self._farthest

    @property
    def _farthest(self) -> float:
        """The most that `astray` could charge a course that stays, which leaving must not escape."""
        return max(self.world.setup.scenario.table.size) * (4 if self.chart.haven else 0.4)

    def _seamanship(self, own: Sketch, course: Course, base: Shape) -> float:
        """Torpedo tracks, the table's edge, and keeping in touch with the fight."""
        chart, turns, end = self.chart, self.ahead.turns, course.end
        shares = -chart.crowding(base) / 2 * bool(turns)
        if turns > 1:
            shares += _SHELTER * any(shelters(bubble, base) for bubble in chart.bubbles)
            shares -= _CORNERED * chart.cornered(own, end) * min(1, turns / 4)
            shares -= (_AN_INCH_OF_CONVOY if chart.haven else _AN_INCH_AWAY) * chart.astray(own, end)
        hits = chart.hazards(own, course, 1 + bool(turns))
        return shares * chart.points - (self.ahead.stake.harm(hits) if hits else 0)

    def best(self, helm: Helm) -> Sliced[Plan]:
        courses = self.courses(sketch(self.world, self.ship, helm.order), helm)
        yield
        return max((yield from self.plans(helm.order, courses)), key=lambda plan: plan.worth)

    def under(self, order: Order) -> Sliced[float]:
        """What its move is worth if it gets the order."""
        world, ship = self.world, self.ship
        if order != "all-ahead-full":
            worth = (yield from self.best(Helm(world, ship, order))).worth
            tubes = sum(it.strength for it in profile_of(world, ship).weapons if it.kind == "torpedoes")
            return worth + TORPEDO_RESERVE * tubes * (order == "reload" and self.ahead.turns > 1)
        runs = [Helm(world, ship, order, INCHES_A_PIP * pips).straight(0) for pips, _ in _BOOSTS]
        plans = yield from self.plans(order, runs)
        return sum(
            chance * (plan.worth + self.ram(plan.course.length))
            for plan, (_, chance) in zip(plans, _BOOSTS, strict=True)
        )

    def ram(self, run: float) -> float:
        world, ship = self.world, self.ship
        ahead = in_the_way(world, ship, run).items()
        return max(
            [0, *(chance_of(nerve_test(world, ship, it)) * ram_worth(world, ship, it, after) for it, after in ahead)]
        )

    def attempt(self, order: Order, plain: float) -> Sliced[float]:
        """The worth of testing for an order, when the best move without one is worth `plain`."""
        world, chance = self.world, chance_of(command_test(self.world, self.ship, order))
        waiting = sum(profile_of(world, other).points for other in to_move(world) if other != self.ship)
        worth = yield from self.under(order)
        return chance * (worth - _AN_ORDER) + (1 - chance) * (plain - _LOST_ORDERS * waiting)

    def holding_on(self) -> Sliced[float]:
        """A Kraken that stays is dragged along, so it bites again two times in three wherever its victim goes."""
        start = Helm(self.world, self.ship).start
        (plan,) = yield from self.plans("", [Course((start.at,), start.facing, 0, 0)])
        return plan.worth + self.ahead.stake.whole / 2


def steer(world: World, decision: Steer) -> Thinking:
    ship, captain = decision.subject, Captain(world, decision.subject)
    yield from captain.survey()
    plan = yield from captain.best(decision.helm)
    if clings(world, ship) and (yield from captain.holding_on()) >= plan.worth:
        yield keeping_hold(world, ship)
        return Pick(STEADY)
    choices: dict[Order, float] = {"": plan.worth}
    for order in _worth_trying(captain, decision):
        choices[order] = yield from captain.attempt(order, plan.worth)
    if order := max(choices, key=choices.__getitem__):
        rams = captain.ram(decision.helm.speed + INCHES_A_PIP * _BOOSTS[1][0]) > 0
        yield f"{trying(world, ship, order, rams)}. That gains {points(choices[order] - plan.worth)}"
        return Pick(order)
    yield _advice(captain, decision.helm, plan)
    return route_of(plan.course)


def _worth_trying(captain: Captain, decision: Steer) -> list[Order]:
    offered = {option.id for option in decision.exits if option.refusal is None}
    if not captain.chart.may_hurry:
        offered.discard("all-ahead-full")
    if not captain.world.has(captain.ship, EmptyTubes):
        offered.discard("reload")
    return [order for order in MOVEMENT_ORDERS if order in offered]


def _advice(captain: Captain, helm: Helm, plan: Plan) -> str:
    world, words = captain.world, course_words(helm, plan.course)
    if ramming := world.find(captain.ship, Ramming):
        return f"{words}, to ram {name_of(world, ramming.target)} if the run is long enough"
    purpose = captain.chart.purpose(plan.course, plan.target if plan.fire >= 0.5 else "")
    figures = [f"{'boarding' if plan.boards else 'its attack'} is worth {points(plan.fire)}"] * (plan.fire >= 0.5)
    figures += [f"it should take about {plan.hits:.1f} hits in reply"] * (plan.hits >= 0.05)
    return f"{words}, {purpose}" + f": {', and '.join(figures)}" * bool(figures)


def appraise_move(world: World, decision: Steer, answer: Answer) -> Sliced[float | None]:
    if answer == Pick(LATER):
        return None
    captain = Captain(world, decision.subject)
    yield from captain.survey()
    if order := next((order for order in MOVEMENT_ORDERS if answer == Pick(order)), None):
        return (yield from captain.attempt(order, (yield from captain.best(decision.helm)).worth))
    if isinstance(answer, Pick) and clings(world, decision.subject):
        return (yield from captain.holding_on())
    course = decision.course(answer) if isinstance(answer, Route) else decision.least
    assert isinstance(course, Course)
    return (yield from captain.plans(decision.helm.order, [course]))[0].worth


def cost_of_drifting(world: World) -> Sliced[float]:
    """What is lost by ending the Movement phase, which sends the unmoved ships straight on."""
    cost = 0.0
    for ship in (ship for ship in to_move(world) if not world.has(ship, Holding)):
        captain, helm = Captain(world, ship), Helm(world, ship)
        yield from captain.survey()
        (drifting,) = yield from captain.plans(helm.order, [helm.straight(0)])
        cost += max(0, (yield from captain.best(helm)).worth - drifting.worth)
    return cost
