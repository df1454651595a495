"""Tools for the decisions that list their options: Choose, Select and Allocate."""

from collections.abc import Callable, Sequence

from game.engine.answers import Answer, Pick, Picks, Shares
from game.engine.decisions import Allocate, Choose, Option, Select
from game.engine.world import World
from game.ui.battle.tools import Tool
from game.ui.input.bindings import key_of
from game.ui.viewing.pointing import Pointer


def option_at(options: Sequence[Option], piece: str | None) -> Option | None:
    """The option that a click on this piece means: an open one before a refused one."""
    held = [option for option in options if piece in option.pieces]
    return next((option for option in held if option.refusal is None), held[0] if held else None)


def open_pieces(options: Sequence[Option]) -> frozenset[str]:
    return frozenset(piece for option in options if option.refusal is None for piece in option.pieces)


class ChooseTool(Tool[Choose]):
    def __init__(self, decision: Choose, world: World, submit: Callable[[Answer], None]) -> None:
        super().__init__(decision, world, submit)
        # A question such as "fire or wait?" is about one unit, so its odds show before the cursor goes there.
        on_board = [option for option in decision.options if option.pieces]
        about_one = len(on_board) == 1 < len(decision.options) and on_board[0].refusal is None
        self.considered: Option | None = on_board[0] if about_one else None
        self.always = False  # make this a standing answer
        by_piece = self.ready() and not about_one
        self.instructions = "Click a marked piece, or its name." if by_piece else "Click a choice, or its number."

    def compose(self) -> Answer | None:
        return Pick(self.considered.id) if self.considered else None

    def look_away(self) -> None:
        self.consider(None)

    def consider(self, option: Option | None) -> None:
        self.considered = option
        self.changed()

    def ready(self) -> frozenset[str]:
        return open_pieces(self.decision.options)

    def chosen(self) -> frozenset[str]:
        return open_pieces([option for option in self.decision.options if Pick(option.id) == self.proposal])

    def hover(self, pointer: Pointer | None) -> None:
        # The last preview stays, so that the cursor can travel to its lines.
        option = option_at(self.decision.options, pointer.piece) if pointer else None
        if option or (pointer and self.refusal):
            self.consider(option)

    def click(self, pointer: Pointer) -> None:
        if option := option_at(self.decision.options, pointer.piece):
            self.take(option)


class SelectTool(Tool[Select]):
    commit_label = "Confirm"

    def __init__(self, decision: Select, world: World, submit: Callable[[Answer], None]) -> None:
        super().__init__(decision, world, submit)
        default = decision.candidates()[0]
        self.picked = list(default.options) if isinstance(default, Picks) else []
        wanted = decision.least if decision.least == decision.most else f"{decision.least} to {decision.most}"
        self.instructions = f"Click to select {wanted}; {key_of('confirm')} confirms."

    def compose(self) -> Answer:
        return Picks(tuple(self.picked))

    def propose(self, answer: Answer | None) -> None:
        if isinstance(answer, Picks):
            self.picked = list(answer.options)
        super().propose(answer)

    def flip(self, option: Option) -> None:
        """When the selection is full, a new pick replaces the oldest."""
        if option.id in self.picked:
            self.picked.remove(option.id)
        else:
            self.picked.append(option.id)
            del self.picked[: max(0, len(self.picked) - self.decision.most)]
        self.propose(None)

    def ready(self) -> frozenset[str]:
        return open_pieces(self.decision.options)

    def chosen(self) -> frozenset[str]:
        return open_pieces([option for option in self.decision.options if option.id in self.picked])

    def click(self, pointer: Pointer) -> None:
        if option := option_at(self.decision.options, pointer.piece):
            if option.refusal:
                self.submit(Picks((option.id, *self.picked)[: max(1, len(self.picked))]))
            else:
                self.flip(option)


class AllocateTool(Tool[Allocate]):
    commit_label = "Confirm"

    def __init__(self, decision: Allocate, world: World, submit: Callable[[Answer], None]) -> None:
        super().__init__(decision, world, submit)
        default = decision.candidates()[0]
        self.amounts = dict(default.amounts) if isinstance(default, Shares) else {}
        self.instructions = f"Share out {decision.total} with the plus and minus buttons; {key_of('confirm')} confirms."

    @property
    def left(self) -> int:
        return self.decision.total - sum(self.amounts.values())

    def compose(self) -> Answer:
        return Shares({option: amount for option, amount in self.amounts.items() if amount})

    def propose(self, answer: Answer | None) -> None:
        if isinstance(answer, Shares):
            self.amounts = dict(answer.amounts)
        super().propose(answer)

    def can_add(self, option: Option, step: int) -> bool:
        return 0 <= self.amounts.get(option.id, 0) + step <= self.decision.caps.get(option.id, 0)

    def add(self, option: Option, step: int) -> None:
        """With nothing left to share, one more here is one less from the largest other share."""
        if not self.can_add(option, step):
            return
        if step > self.left:
            donor = max((other for other in self.amounts if other != option.id), key=self.amounts.__getitem__)
            self.amounts[donor] -= step
        self.amounts[option.id] = self.amounts.get(option.id, 0) + step
        self.propose(None)

    def ready(self) -> frozenset[str]:
        return open_pieces(self.decision.options)

    def click(self, pointer: Pointer) -> None:
        if option := option_at(self.decision.options, pointer.piece):
            self.add(option, -1 if pointer.shift else 1)
