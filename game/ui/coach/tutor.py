"""The guide of a lesson: it watches what the pupil does, and keeps the battle to the script."""

from typing import TYPE_CHECKING, Any

from pygame import FRect

from game.engine.answers import Answer
from game.engine.decisions import Refusal
from game.engine.hooks.deeds import Go, leeway
from game.engine.hooks.lessons import RULE, Do, Probe, Use
from game.geometry.plane import distance
from game.practice.advice import Advice, put_in_words
from game.practice.walkthrough import Walkthrough
from game.slices import Job, Sliced
from game.ui.battle.board_tools import PathTool
from game.ui.battle.cards import Button, advice_card
from game.ui.battle.guide import Guide
from game.ui.battle.hints import Hints
from game.ui.battle.tools import Tool
from game.ui.coach.pointers import POINTER
from game.ui.coach.prompts import NEXT, Prompt, Widget, prompt_for
from game.ui.coverage.maps import Threat
from game.ui.input.bindings import key_of, with_keys
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import Style
from game.ui.menus.rulebook import RuleCard

if TYPE_CHECKING:
    from game.ui.battle.control import Control
    from game.ui.battle.screen import BattleScreen

_STORY, _ORDER = Style(15), Style(15, POINTER, bold=True)
_CARD = 104  # room for the longest prompt, so that the table keeps its size


class Tutor(Guide):
    screen: "BattleScreen"

    def __init__(self, walk: Walkthrough, leave: Action) -> None:
        super().__init__(walk.battle)
        self.walk = walk
        self.leave = leave
        self.prompt = Prompt("", "")
        self.out_of_view = False  # whether the place that it points at is
        self._place, self._answers = walk.place, walk.battle.answers
        self._reached = False

    @property
    def halted(self) -> bool:
        return True  # the enemy plays from the script

    @property
    def reading(self) -> bool:
        """Whether the pupil has only to read, and go on."""
        return self.prompt.aside is not None

    def refuse(self, answer: Answer) -> Refusal | None:
        if self.walk.accepts(answer):
            return None
        why = "The rules allow that, but this lesson goes another way."
        return Refusal(RULE, f"{why if isinstance(self.walk.beat, Do) else 'One thing first.'} {self.prompt.order}")

    def answer(self, answer: Answer, reason: str) -> None:
        self.walk.advance()
        self._follow()

    def update(self, control: "Control") -> None:
        if control.session.standing:
            control.session.standing.clear()  # it would answer a question that the lesson means to ask
            control.sync()
        self._follow()
        if tool := control.tool:
            self._watch(control, tool)
        self._word(control)

    def notice_dialog(self) -> None:
        """A screen gets no frames while a dialog lies over it."""
        beat = self.walk.beat
        due = (isinstance(beat, Use) and beat.feature == "log") or (self._reached and isinstance(beat, Probe))
        if due and not self.reading and self.screen.control.tool and isinstance(self.screen.app.top, RuleCard):
            self._pass()

    def show(self) -> None:
        """Do the step in hand for the pupil."""
        control = self.screen.control
        if control.playback.backlog:
            control.skip_animation()
        else:
            self._show_step(control)

    def draw(self, ui: Painter, board: FRect, control: "Control") -> FRect:
        beats, prompt = self.walk.lesson.beats, self.prompt
        steps = [index for index, beat in enumerate(beats) if isinstance(beat, Do | Probe | Use)]
        done = min(len(steps), 1 + sum(index < self.walk.place for index in steps))
        caption = f"Lesson, step {done} of {len(steps)}  ·  the dice are scripted"
        order = with_keys("Press {fit} to bring the place back into view.") if self.out_of_view else prompt.order
        onward: Button = "Show me", "", self.show if self.walk.beat or control.playback.backlog else None
        buttons = (NEXT, key_of("confirm"), self.show) if self.reading else onward, ("Leave", "", self.leave)
        return advice_card(ui, board, caption, POINTER, [(prompt.story, _STORY), (order, _ORDER)], buttons, _CARD)

    def _show_step(self, control: "Control") -> None:
        beat, tool, app = self.walk.beat, control.tool, control.app
        if beat is None or tool is None:
            return
        self.screen.toolbox.take(None)
        control.complaint = None
        if isinstance(beat, Do):
            control.submit(self.walk.scripted(beat.deed))
        elif isinstance(beat, Probe) and not self._reached:
            self._reached = True
        elif isinstance(beat, Probe):
            if refusal := tool.decision.check(self.walk.scripted(beat.deed)):
                app.show_rule(refusal.rule)
            self._pass()
        elif isinstance(beat, Use):
            features: dict[str, Action] = {
                "undo": control.undo,
                "hint": control.ask_hint,
                "log": lambda: app.show_rule(beat.rule),
                "threat": lambda: self.screen.toolbox.flip_map(Threat),
            }
            features[beat.feature]()
        self.update(control)

    def _follow(self) -> None:
        walk = self.walk
        if walk.battle.answers < self._answers:
            walk.notice_undo(self._place)
        self._reached &= walk.place == self._place
        self._place, self._answers = walk.place, walk.battle.answers

    def _watch(self, control: "Control", tool: Tool[Any]) -> None:
        beat, world = self.walk.beat, self.battle.world
        tool.refresh()
        if isinstance(beat, Probe):
            self._reached |= tool.draft is not None and beat.deed.is_meant_by(tool.draft, world, tool.decision)
            if self._reached and tool.proposal is None:
                tool.propose(self.walk.scripted(beat.deed))  # it stays while the cursor travels to the panel
                tool.refresh()
        elif isinstance(beat, Use) and beat.feature == "threat":
            on = self.screen.toolbox.is_on(Threat)
            if self._reached and not on:
                self._pass()
            self._reached = on
        elif isinstance(beat, Use) and beat.feature == "hint" and control.hints.advice:
            self._pass()
        elif isinstance(beat, Do) and isinstance(beat.deed, Go) and isinstance(tool, PathTool):
            self._settle(beat.deed, tool)

    def _settle(self, deed: Go, tool: PathTool) -> None:
        """A ghost that is dropped in the ring goes to its centre, so the move that is shown is the one that is made."""
        if self.screen.gestures.dragging or not tool.points or distance(tool.points[-1], deed.to) > leeway(tool.world):
            return
        facing = deed.facing if deed.faces(tool.facing) else tool.facing
        if (tool.points, tool.facing, tool.nudges) != ([deed.to], facing, {}):
            tool.reset()
            tool.set_goal(deed.to)
            tool.facing = facing
            tool.changed()

    def _pass(self) -> None:
        control = self.screen.control
        self.walk.advance()
        self._follow()
        control.complaint = None
        if control.tool and not control.hints.open:
            control.tool.propose(None)
            control.tool.look_away()
        self._word(control)

    def _word(self, control: "Control") -> None:
        beat, tool = self.walk.beat, control.tool
        if beat is None or tool is None:
            watching = "Watch the dice, or click the board to skip ahead." if control.playback.backlog else ""
            self.prompt = Prompt(self.prompt.story if beat or watching else self.walk.lesson.ending, watching)
        elif self.screen.toolbox.active:
            story = "While one of these tools is in hand, the board gives no orders."
            self.prompt = Prompt(story, "Click Done to go on with the lesson.", (Widget(("Done",)),))
        else:
            self.prompt = prompt_for(beat, self._reached, control, tool)


class ScriptedHints(Hints):
    """The lesson would turn down a bot's advice, so its hints are its own next answer."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__(tutor.battle)
        self._tutor = tutor

    def ask(self, tool: Tool[Any]) -> None:
        tutor = self._tutor
        beat, due = tutor.walk.beat, tutor.walk.next_answer
        if due and (beat is due or (isinstance(beat, Use) and beat.feature == "hint")):
            self._tool, self._job = tool, Job(self._advice(due))
        else:
            tutor.screen.control.complaint = Refusal(RULE, f"There is no move to hint at yet. {tutor.prompt.order}")

    def _advice(self, beat: Do) -> Sliced[Advice]:
        yield
        walk = self._tutor.walk
        answer = walk.scripted(beat.deed)
        return Advice(answer, put_in_words(walk.battle.world, walk.decision, answer), beat.say)
