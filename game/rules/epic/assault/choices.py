"""What the players decide during an assault: who counter-charges, and how a war engine splits its dice."""

from collections.abc import Sequence

from game.engine.answers import Pick, Picks, Shares
from game.engine.components import name_of, side_of
from game.engine.decisions import Allocate, Option, Select, Steps
from game.engine.overlays import Ghost, Outline, Overlay, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.rules.common.wording import counted
from game.rules.epic.assault.melee import RULE, Split, models_of, splits_of
from game.rules.epic.damage.hits import ENGINES
from game.rules.epic.morale import NO, Question
from game.rules.epic.movement.closing import CLOSE, SUITED
from game.rules.epic.movement.contact import counter_charge
from game.rules.epic.movement.walks import Walks, facing_at, walk
from game.rules.epic.units import base, formation_of, is_limb, profile_of, standing

CHOOSE, CC, FF = "choose", "cc", "ff"


def _preview(world: World, formation: str, walks: Walks) -> Preview:
    marks: list[Overlay] = [Trail("route", way) for way in walks.values()]
    marks += [Ghost(unit, way[-1], facing_at(world, unit, way[-1], None)) for unit, way in walks.items()]
    lines = (Line("Moving", counted(len(walks), "unit"), RULE),)
    return Preview(title=f"{name_of(world, formation)} counter-charges", lines=lines, overlays=tuple(marks))


class CounterCharge(Question):
    def __init__(self, world: World, formation: str, foes: Sequence[str]) -> None:
        self.world = world
        self.plans = {
            SUITED: counter_charge(world, formation, foes),
            CLOSE: counter_charge(world, formation, foes, standing(world, formation)),
        }
        some, everyone = self.plans[SUITED], self.plans[CLOSE]
        options = [Option(SUITED, "Those that gain by it", counted(len(some), "unit"))] * bool(some)
        options.append(Option(NO, "Stand"))
        options += [Option(CLOSE, "All that can", counted(len(everyone), "unit"))] * bool(everyone and everyone != some)
        options += [Option(CHOOSE, "Choose the units")] * (len(everyone) > 1)
        prompt = f"counter-charge with {name_of(world, formation)}?"
        super().__init__(world, formation, prompt, options, RULE, "epic.counter")

    def foresee(self, answer: Pick) -> Preview:
        walks = self.plans.get(answer.option)
        return _preview(self.world, self.formation, walks) if walks else Preview()


class CounterChargers(Select):
    def __init__(self, world: World, formation: str, foes: Sequence[str], able: Sequence[str]) -> None:
        self.world, self.foes = world, foes
        options = [Option(unit, name_of(world, unit), pieces=(unit,)) for unit in sorted(able)]
        prompt, hint = "which units counter-charge?", "One that would break coherency stays where it is."
        super().__init__(
            side_of(world, formation), prompt, options, 0, len(options), rule=RULE, hint=hint, subject=formation
        )

    def walks(self, answer: Picks) -> Walks:
        return counter_charge(self.world, self.subject, self.foes, answer.options)

    def foresee(self, answer: Picks) -> Preview:
        return _preview(self.world, self.subject, self.walks(answer))


def counter_charges(world: World, own: Sequence[str], other: Sequence[str]) -> Procedure:
    for formation in (each for each in own if not is_limb(world, each)):
        foes = models_of(world, other)
        question = CounterCharge(world, formation, foes)
        option = (yield from question).option
        walks = question.plans.get(option)
        if option == CHOOSE:
            selection = CounterChargers(world, formation, foes, list(question.plans[CLOSE]))
            answer = yield from selection
            assert isinstance(answer, Picks)
            walks = selection.walks(answer)
        if walks:
            yield from walk(world, walks, None, RULE, f"{name_of(world, formation)} counter-charges")


class SplitDice(Allocate):
    def __init__(self, world: World, split: Split) -> None:
        self.world, self.split = world, split
        profile = profile_of(world, split.body)
        options = [
            Option(CC, "Close combat", f"{profile.cc}+ on the {len(split.touching)} in contact"),
            Option(FF, "Firefight", f"{profile.ff}+ on the {len(split.others)} not in contact"),
        ]
        super().__init__(
            side_of(world, split.body),
            f"split {name_of(world, split.body)}'s {split.dice} assault dice",
            options,
            split.dice,
            {CC: split.dice * bool(profile.cc), FF: split.dice * bool(profile.ff or not profile.cc)},
            rule=ENGINES,
            subject=formation_of(world, split.body),
        )

    def ideas(self) -> Sequence[Shares]:
        usual = {CC: self.split.best, FF: self.total - self.split.best}
        return [Shares({kind: count for kind, count in usual.items() if count}), *super().ideas()]

    def foresee(self, answer: Shares) -> Preview:
        marks: list[Overlay] = [Outline("hit", base(self.world, foe)) for foe in self.split.touching]
        marks += [Outline("partial", base(self.world, foe)) for foe in self.split.others]
        return Preview(overlays=tuple(marks))


def split_dice(world: World, attackers: Sequence[str], defenders: Sequence[str]) -> Steps[dict[str, int]]:
    """How many dice each war engine with a choice puts into close combat."""
    close = {}
    for split in (*splits_of(world, attackers, defenders), *splits_of(world, defenders, attackers)):
        answer = yield from SplitDice(world, split)
        assert isinstance(answer, Shares)
        close[split.body] = answer.amounts.get(CC, 0)
    return close
