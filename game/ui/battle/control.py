"""The human's side of a battle: which tool is in hand, what is being looked at, and what becomes of an answer."""

from functools import partial
from typing import TYPE_CHECKING, Any

from game.dice.rolls import Faces
from game.engine.answers import Answer, Pick
from game.engine.battle import Battle
from game.engine.components import Clock, Group, Member, Side, pieces_of, roster_group
from game.engine.decisions import Allocate, Choose, Decision, Option, Path, Place, Refusal, Select
from game.engine.views import Forecast
from game.ui.battle.board_tools import AimTool, PathTool, PositionTool
from game.ui.battle.guide import Guide
from game.ui.battle.hints import Hints
from game.ui.battle.odds import Forecaster
from game.ui.battle.option_tools import AllocateTool, ChooseTool, SelectTool, option_at
from game.ui.battle.playback import Playback
from game.ui.battle.session import Session
from game.ui.battle.tools import Tool
from game.ui.kit.dialogs import Choice, Message

if TYPE_CHECKING:
    from game.ui.app import App

# Seconds of each frame. A bot gets less while there is animation to keep smooth.
_BOT_SLICE, _BOT_SLICE_WHILE_ANIMATING, _ODDS_SLICE = 0.025, 0.005, 0.008
_BOT_LEAD = 80  # events that the bots may be ahead of the picture


class Control:
    def __init__(self, app: "App", battle: Battle, players: tuple[str, str], guide: Guide | None = None) -> None:
        self.app = app
        self.battle = battle
        self.message = ""  # shown over the board until it is clicked
        self.session = Session(battle, players, partial(setattr, self, "message"), guide)
        self.guide = guide
        self.hints = Hints(battle)
        self.playback = Playback(battle)
        self.forecaster = Forecaster()
        self.tool: Tool[Any] | None = None
        self.complaint: Refusal | None = None  # about the last thing that the player tried
        self._selectors: dict[str, tuple[int, Option]] = {}
        self.inspected = ""  # a group
        self.has_failed = False  # then no data sheet shows unasked, in case drawing it was the fault
        self.viewer = self.session.humans[0] if self.session.humans else 0  # whose force is "yours"

    @property
    def refusal(self) -> Refusal | None:
        return self.complaint or (self.tool.refusal if self.tool else None)

    @property
    def forecast(self) -> Forecast | None:
        return self.tool.preview.forecast if self.tool else None

    @property
    def busy(self) -> bool:
        forecast = self.forecast
        forecasting = forecast is not None and self.forecaster.unfinished(forecast)
        coaching = self.hints.busy or (self.guide is not None and self.guide.busy)
        return bool(self.playback.backlog) or self.session.awaits_machine or forecasting or coaching

    @property
    def subject(self) -> str:
        """The group that the human's decision is about."""
        return self.group_of(self.tool.decision.subject) if self.tool else ""

    def group_of(self, entity: str | None) -> str:
        """A piece's group, or the group itself; empty for anything else."""
        world = self.playback.world
        if member := world.find(entity or "", Member):
            return member.group
        return entity if entity and world.has(entity, Group) else ""

    def pieces_of(self, group: str) -> tuple[str, ...]:
        world = self.playback.world
        return pieces_of(world, group) if world.has(group, Group) else ()

    def update(self, dt: float) -> None:
        if (real := self.app.settings.real_dice and self.guide is None) != self.battle.real_dice:
            self.session.use_real_dice(real)
        if self.playback.backlog < _BOT_LEAD:
            self.session.work(_BOT_SLICE_WHILE_ANIMATING if self.playback.backlog else _BOT_SLICE)
        self.sync(dt * self.app.speed)
        self.hints.work()
        if self.guide:
            self.guide.update(self)
        if self.tool:
            self.tool.refresh()
        if forecast := self.forecast:
            self.forecaster.work(forecast, _ODDS_SLICE)

    def sync(self, dt: float = 0) -> None:
        """A decision gets its tool once the picture has caught up with it."""
        logged = self.playback.logged
        self.playback.update(dt)
        self._follow_bots(logged)
        decision = self.battle.decision if self.session.awaits_human and not self.playback.backlog else None
        if decision is (self.tool.decision if self.tool else None):
            return
        self.hints.close()
        self.tool = self._tool_for(decision) if decision else None
        self._selectors = self._find_selectors()
        self.complaint = None
        self.forecaster.drop_unfinished()
        self.app.question_changed()
        if decision:
            self.viewer = decision.player
            self.inspected = self.subject or self.inspected
        elif not self.session.humans:
            self.viewer = self.playback.world.the(Clock).side

    def _follow_bots(self, logged: int) -> None:
        """The data sheet turns to a bot's unit as it moves or attacks, as it does to a human's that is given orders."""
        for event in self.battle.history.events[logged : self.playback.logged]:
            actors = event.by or tuple(cue.piece for cue in event.cues if cue.effect == "glide")
            if actors and event.side not in self.session.humans:
                self.inspected = self.group_of(roster_group(self.playback.world, actors[0])) or self.inspected

    def call_referee(self) -> None:
        """If the referee must wait for an action to end, a second call withdraws the first."""
        if self.guide:
            return
        session, refusal = self.session, self.battle.cannot_referee()
        session.referee_called = not (session.referee_called or self.battle.outcome)
        self.message = ""
        if refusal and (session.referee_called or self.battle.outcome):
            self.message = refusal.text + " Referee mode will open then." * session.referee_called

    def drop_tool(self) -> None:
        """After a fault: let go of all that might raise it again at the next frame."""
        self.hints.close()
        self.tool, self._selectors, self.inspected = None, {}, ""
        self.has_failed = True

    def skip_animation(self) -> None:
        self.app.speaker.hush()
        self.playback.skip()
        self.sync()

    def submit(self, answer: Answer) -> None:
        assert self.tool is not None
        decision = self.tool.decision
        self.complaint = decision.check(answer) or (self.guide.refuse(answer) if self.guide else None)
        if self.complaint:
            return
        if warning := decision.preview(answer).warning:
            choices = (Choice("Go back"), Choice("Do it anyway", partial(self._give, answer)))
            self.app.open(Message(self.app, "Are you sure?", warning, choices))
        else:
            self._give(answer)

    def throw(self, faces: Faces | None = None) -> None:
        self.session.throw(faces)
        self.sync()

    def ask_hint(self) -> None:
        """Asking again leaves it open: it may have come by itself, and Enter would then give up the unit's go."""
        self.complaint = None
        if self.tool and not self.hints.open:
            self.hints.ask(self.tool)

    def play_hint(self) -> None:
        """Choosing a unit is only half an answer, so the next hint follows by itself."""
        if advice := self.hints.advice:
            self.submit(advice.answer)
            if self.tool and self.session.selections() and not self.hints.open:
                self.hints.ask(self.tool)

    def undo(self, times: int = 1) -> None:
        if self.session.undoer() is None:
            self.complaint = Refusal("game.undo", "Undo stops at the last roll and at the opponent's last answer.")
        else:
            self.session.undo(times)
            self.sync()

    def rewind(self) -> None:
        self.session.rewind()
        self.sync()

    def back(self) -> bool:
        """Close the hint, clear the draft or back out of the latest selection. False if there is none of them."""
        self.complaint = None
        if self.hints.open:
            self.hints.close()
            return True
        if self.tool and self.tool.clear():
            return True
        if self.tool and self.session.selections():
            self.undo()
            return True
        return False

    def selectable(self) -> frozenset[str]:
        """The friendly pieces that one click would select."""
        return frozenset(piece for piece, (_, option) in self._selectors.items() if option.refusal is None)

    def own_options(self) -> frozenset[str]:
        """The friendly pieces that stand for an option, open or refused."""
        return frozenset(self._selectors)

    def select(self, entity: str | None) -> bool:
        """Select a friendly piece or group, backing out of earlier selections if need be. False if it is not ready."""
        selectors = self._selectors
        members = self.playback.world.find(entity or "", Group)
        for piece in (entity, *(members.pieces if members else ())):
            if piece in selectors and selectors[piece][1].refusal is None:
                depth, option = selectors[piece]
                if depth:
                    self.undo(depth)
                self.submit(Pick(option.id))
                return True
        return False

    def _find_selectors(self) -> dict[str, tuple[int, Option]]:
        """For each friendly piece, the option that picks it, and how many answers lie between."""
        if self.tool is None:
            return {}
        decision, world = self.tool.decision, self.playback.world
        choices = [decision, *reversed(self.session.selections())]
        found: dict[str, tuple[int, Option]] = {}
        # What the decision in hand is about, or lists, belongs to it and not to the choices before it.
        taken = set(self.pieces_of(self.subject))
        for depth, choice in enumerate(choices):
            options = getattr(choice, "options", ())
            listed = {piece for option in options for piece in option.pieces}
            if isinstance(choice, Choose):
                for piece in listed - taken:
                    owner = world.find(self.group_of(piece), Side)
                    if owner and owner.index == decision.player and (option := option_at(options, piece)):
                        found[piece] = depth, option
            taken |= listed
        return found

    def _give(self, answer: Answer) -> None:
        tool = self.tool
        if isinstance(tool, ChooseTool) and tool.always and isinstance(answer, Pick):
            self.session.standing[tool.decision.player, tool.decision.question] = answer
        self.session.answer(answer)
        self.sync()

    def _tool_for(self, decision: Decision[Any]) -> Tool[Any]:
        world = self.battle.world
        match decision:
            case Choose():
                return ChooseTool(decision, world, self.submit)
            case Select():
                return SelectTool(decision, world, self.submit)
            case Allocate():
                return AllocateTool(decision, world, self.submit)
            case Path():
                return PathTool(decision, world, self.submit)
            case Place():
                return (PositionTool if decision.mode == "position" else AimTool)(decision, world, self.submit)
        raise TypeError(f"the window has no tool for a {type(decision).__name__}")
