"""Wounds and saves for infantry."""

from collections.abc import Sequence
from typing import TypeVar

from game.dice.expressions import parse
from game.dice.rolls import Against, Check, Modifier, Rolls
from game.engine.components import group_of
from game.engine.events import Cue, Note
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.titans.components import Damage
from game.rules.titans.damage.hits import Health, Hit, wound_check
from game.rules.titans.damage.sifting import sift
from game.rules.titans.damage.victims import Victim
from game.rules.titans.models import squad_profile

T = TypeVar("T")
KILLED = Health(Damage(fate="killed"))
_RULE = "titans.base.infantry-shooting"


class TrooperVictim(Victim):
    def __init__(self, world: World, piece: str) -> None:
        super().__init__(world, piece)
        self.profile = squad_profile(world, piece)
        self.squad = group_of(world, piece)

    def struck(self, health: Health, *hits: Hit) -> Rolls[Health]:
        if health.dead:
            return health
        if (yield from self.unsaved(hits[0], hits, alike=True)):
            yield losses([self])
            return KILLED
        return health

    def unsaved(self, hit: Hit, struck: Sequence[T], alike: bool) -> Rolls[list[T]]:
        """Of some hits on models like this one, or of the models that they struck, those that kill."""
        wounded = list(struck)
        if not hit.sure:
            check = yield from wound_check(hit, self.profile.toughness, len(struck), "Wound")
            wounded = (yield from sift(check, struck, alike))[0] if check else []
        if not wounded or self.profile.save > 6:
            return wounded
        need = self.profile.save - hit.save
        reasons = (Modifier("Save modifier", hit.save, hit.rule),) if hit.save else ()
        if need > (12 if self.profile.terminator else 6):
            yield Note(_RULE, f"No save: {self.profile.save}+ armour is no use at {hit.save}", modifiers=reasons)
            return wounded
        if not self.profile.terminator:
            return (yield from sift(Check("Save", _RULE, need, len(wounded), reasons), wounded, alike))[1]
        failed = []
        for each in wounded:
            if not (yield from Against("Save", _RULE, parse("2D6"), need, False, reasons)):
                failed.append(each)
        return failed


def losses(fallen: Sequence[Victim]) -> Note:
    cues = tuple(Cue("hit", (model.base.at,), model.base.radius) for model in fallen)
    return Note(_RULE, f"{fallen[0].name} loses {counted(len(fallen), 'model')}", "kill", cues)
