"""Blasts fired by the referee's own code on independent dice, to hold the scatter overlay to."""

import random
from collections import Counter

from msgspec.structs import replace

from game.dice.odds import sample
from game.engine.events import Note
from game.rules.titans.damage.scenes import Scene
from game.rules.titans.shooting.barrels import barrels
from game.rules.titans.shooting.volleys import Orders, plan_volley
from tests.coverage.scenes import bare, gun_on


def blast_scene():
    """A Warlord's quake cannon at a squad that has another behind it and the Warlord's friends beside it."""
    table = bare()
    firer, target = table.place("warlord", 0, (8, 36)), table.place("guard", 1, (58, 36), 180)
    table.place("orks", 1, (65, 33), 180)
    table.place("guard", 0, (55, 46))
    return table, gun_on(table, firer, "left-arm"), target


def fire_for_real(table, gun, target, shots):
    """How often each model on foot is hit, how often each event comes up, and where each shell lands."""
    barrel = next(barrel for barrel in barrels(table.world, gun.piece) if barrel.battery == gun.id)
    (salvo,) = plan_volley(table.world, [barrel], target, Orders()).salvos
    # With no roll to wound and no save, every model on foot that is hit dies, and so shows.
    salvo = replace(salvo, hit=replace(salvo.hit, sure=True))
    stream, hits, events, landings = random.Random(1), Counter(), Counter(), []
    for _ in range(shots):
        notes = []
        scene = sample(_overheard(salvo.fire(Scene()), notes), stream)
        landed = [cue.points[0] for note in notes for cue in note.cues if cue.effect == "blast"]
        landings += landed
        names = {gun.zone.pivot: "Misfire", salvo.aim: "On target"}
        events[names.get(landed[0], "Scatters") if landed else "Dud"] += 1
        hits.update(piece for piece, _ in scene.changed)
    return hits, events, landings


def _overheard(rule, notes):
    value = None
    try:
        while True:
            request = rule.send(value)
            notes += [request] if isinstance(request, Note) else []
            value = yield request
    except StopIteration as done:
        return done.value
