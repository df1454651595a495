"""Overwatch: a unit gives up its turn to fire once during the enemy's move."""

from collections.abc import Mapping

from game.engine.answers import Pick
from game.engine.components import Footprint, Placement, base_of, name_of, side_of
from game.engine.decisions import Choose, Option
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.views import Preview
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import distance, path_length, shortened
from game.rules.titans.components import Overwatch
from game.rules.titans.contact import groups_touching
from game.rules.titans.damage.casualties import is_alive
from game.rules.titans.models import centre_of, how_moved, on_table, standing
from game.rules.titans.shooting.barrels import Barrel, must_hold_fire, ready_barrels
from game.rules.titans.shooting.previews import preview_volley
from game.rules.titans.shooting.volleys import Orders, Volley, fire_volley, firing_order, plan_volley
from game.rules.titans.sight import cover_at, obstacles

RULE = "titans.base.overwatch"
FIRE, WAIT = "fire", "wait"
_SHARES = (1.0, 0.75, 0.5, 0.25, 0.0)  # of the move, where it may be fired on


class OverwatchShot(Choose):
    def __init__(self, world: World, watcher: str, mover: str, volley: Volley) -> None:
        self.world, self.volley = world, volley
        options = [Option(FIRE, "Fire", pieces=standing(world, mover)), Option(WAIT, "Keep watching")]
        prompt = f"{name_of(world, watcher)} may fire on overwatch at {name_of(world, mover)}"
        super().__init__(side_of(world, watcher), prompt, options, "titans.overwatch", rule=RULE, subject=watcher)

    def foresee(self, answer: Pick) -> Preview:
        return preview_volley(self.world, self.volley) if answer.option == FIRE else Preview()


def offer_overwatch(world: World, mover: str, walks: Mapping[str, Walk]) -> Procedure:
    """After a move. Each watcher fires at the last point of it where it had the mover in its sights."""
    for watcher in on_table(world, 1 - side_of(world, mover)):
        if not any(is_alive(world, piece) for piece in standing(world, mover)):
            return
        if not world.has(watcher, Overwatch) or not any(is_alive(world, p) for p in standing(world, watcher)):
            continue
        volley = None if must_hold_fire(world, watcher, [mover]) else _best_shot(world, watcher, mover, walks)
        if volley and (yield from OverwatchShot(world, watcher, mover, volley)).option == FIRE:
            world.drop(watcher, Overwatch)
            yield Note(RULE, f"{name_of(world, watcher)} opens fire from overwatch", side=side_of(world, watcher))
            yield from fire_volley(world, volley)


def _best_shot(world: World, watcher: str, mover: str, walks: Mapping[str, Walk]) -> Volley | None:
    guns = ready_barrels(world, watcher)
    walks = {piece: walk for piece, walk in walks.items() if piece in standing(world, mover)}
    seen = [share for share in _SHARES if any(_sees(world, gun, walks, share) for gun in guns)]
    if not seen:
        return None
    charged = how_moved(world, mover) == "charge" and watcher in groups_touching(world, mover)
    fleeting = seen[0] < 1 or seen[-1] > 0 or _changes_cover(world, walks)
    orders, here = Orders(overwatch=True, fleeting=fleeting, charged=charged), centre_of(world, watcher)
    # One that has ended in somebody else's close combat can still be shot on its way there.
    for share in seen:
        then = world if share == 1 else _wound_back(world, walks, share)
        target = min((distance(base_of(then, piece).at, here), piece) for piece in walks)[1]
        if isinstance(plan := plan_volley(then, firing_order(then, guns, target), target, orders), Volley):
            return plan
    return None


def _changes_cover(world: World, walks: Mapping[str, Walk]) -> bool:
    """Whether most of the models enter cover or leave it."""
    changed = sum(bool(cover_at(world, walk[0])) != bool(cover_at(world, walk[-1])) for walk in walks.values())
    return 2 * changed > len(walks)


def _wound_back(world: World, walks: Mapping[str, Walk], share: float) -> World:
    earlier = world.copy()
    for piece, walk in walks.items():
        earlier.set(piece, _placement(world, piece, walk, share))
    return earlier


def _placement(world: World, piece: str, walk: Walk, share: float) -> Placement:
    return Placement(shortened(walk, share * path_length(walk))[-1], world.get(piece, Placement).facing)


def _sees(world: World, gun: Barrel, walks: Mapping[str, Walk], share: float) -> bool:
    blockers = [obstacle for obstacle in obstacles(world, gun.piece) if obstacle.id not in walks]
    for piece, walk in walks.items():
        footprint, place = world.get(piece, Footprint), _placement(world, piece, walk, share)
        if gun.zone.judge(footprint.placed(place.at, place.facing), footprint.height, blockers).fault is None:
            return True
    return False
