"""Wounds and saves for infantry."""

from game.dice.expressions import parse
from game.dice.rolls import Against, Check, Modifier, Rolls
from game.engine.components import group_of
from game.engine.world import World
from game.rules.titans.components import Damage
from game.rules.titans.damage.hits import Health, Hit, roll_wounds
from game.rules.titans.damage.victims import Victim
from game.rules.titans.models import squad_profile

KILLED = Health(Damage(fate="killed"))
_RULE = "titans.base.infantry-shooting"


class TrooperVictim(Victim):
    def __init__(self, world: World, piece: str) -> None:
        super().__init__(world, piece)
        self.profile = squad_profile(world, piece)
        self.squad = group_of(world, piece)

    def struck(self, health: Health, *hits: Hit) -> Rolls[Health]:
        return KILLED if health.dead or (yield from self.kills(hits[0], len(hits))) else health

    def kills(self, hit: Hit, count: int) -> Rolls[int]:
        """How many of these hits on models like this one wound and are not saved."""
        wounds = yield from roll_wounds(hit, self.profile.toughness, count)
        need = self.profile.save - hit.save
        reasons = (Modifier("Save modifier", hit.save, hit.rule),) if hit.save else ()
        if self.profile.terminator and need <= 12:
            for _ in range(wounds):
                wounds -= yield from Against("Save", _RULE, parse("2D6"), need, False, reasons)
        elif wounds and need <= 6:
            wounds -= yield from Check("Save", _RULE, need, wounds, reasons)
        return wounds
