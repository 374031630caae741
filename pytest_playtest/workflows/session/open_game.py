"""The game of a session, which is paused between commands.

Invariants:
- The game is in the state that a new game reaches by playing the kept lines, with no extra frame.
  Anything that breaks this, such as a failed line or a crash, closes the game. The next command
  then starts a new game and replays the lines.
- A line is in the journal before it is reported as done. Only `do` and `undo` remove lines.
"""

import shutil
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.errors import PlaythroughFailed, SetupError
from pytest_playtest.core.failure import Failure, Stop
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import counted, one_line
from pytest_playtest.engine import typed_secrets
from pytest_playtest.engine.session import Session
from pytest_playtest.model.lookups import Lookup
from pytest_playtest.model.steps import Step, Verb
from pytest_playtest.run.checkpoints.cache import SIDE_RUN_OPTIONS
from pytest_playtest.run.options import PLAYTHROUGHS
from pytest_playtest.run.playthrough import Playthrough
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import action_of, line_of
from pytest_playtest.walkthroughs.locators import node_target, rounded
from pytest_playtest.walkthroughs.words import literal, numbers, quoted, word
from pytest_playtest.workflows.session import journal
from pytest_playtest.workflows.session.line_player import NEW_LINE_TIMEOUT_SECONDS, LinePlayer
from pytest_playtest.workflows.session.view import Rows, View

_HOOKS = {"entry": "runtime/session_driver.gd", "shoots": False}
# These rows of a diagnosis refer to a test file, which a session does not have.
_TEST_ONLY_ROWS = ("step", "before", "cure", "mend")
_MAX_NODES_FOUND = 30


class _UnreportedRun(Playthrough):
    def _report_now_and_then(self) -> None:
        """Write nothing: nobody reads a session's reports, and they would delay each command."""


class OpenGame:
    """A game and the lines played in it. `file` is the journal, and run folders go beside it."""

    def __init__(self, settings: Settings, file: Path, on_pulse: Callable[[], None]) -> None:
        self.settings, self.file = settings, file
        self.lines = journal.own_lines(file)
        self.news: Rows = {}
        """Rows that have not been reported yet, such as errors. The caller clears them."""
        self._on_pulse = on_pulse
        self._run: Playthrough | None = None
        self._view: View | None = None
        """The view after the latest line, unless the game has been restarted since."""
        self._said: list[str] = []
        self._is_on_disk = True
        """Whether the journal has exactly the kept lines, and none that no longer pass."""
        self._end_state: tuple[object, ...] = ()

    @property
    def session(self) -> Session:
        """The connection to the running game."""
        assert self._run is not None
        assert self._run.session is not None
        return self._run.session

    @property
    def state(self) -> tuple[object, ...]:
        """The frame, position and scene, which are equal for two runs that went the same way."""
        seen = self.session.observation
        return seen.frame, seen.position, seen.scene

    @property
    def frame(self) -> object:
        """The frame at which the kept lines end."""
        return self._end_state[0]

    @property
    def is_ready(self) -> bool:
        """Whether the game is running and is at the end of the kept lines."""
        if not (self._run and self._run.session) or self._end_state != self.state:
            return False
        if failure := self.session.failure:
            return failure.is_a_clean_quit
        return self.session.launched.process.status() is None

    def get_ready(self) -> None:
        """Bring the game to the end of the kept lines, dropping any that no longer pass."""
        if self.is_ready:
            return
        whole = self.lines
        while failure := self._replay():
            ends = list(accumulate(map(journal.size_of, self.lines.steps)))
            count = min(bisect_right(ends, self.player.count), len(ends) - 1)
            self.news = {"missed": [line_of(self.lines.steps[count])], **_failure_rows(failure)}
            self.lines = self.lines.but(steps=self.lines.steps[:count])
        if lost := len(whole.steps) - len(self.lines.steps):
            journal.write(copy := self.file.with_stem("before"), whole)
            left_out = f"That line and {lost - 1} after it are left out. All of them are in {copy}"
            self.news["note"] = [left_out]
        elif self._end_state not in ((), self.state):
            self.news["note"] = ["The game does not repeat: the same lines led to another state."]
        self._end_state = self.state

    def close(self) -> None:
        """Close the game. The lines are kept."""
        run, self._run, self._view = self._run, None, None
        if run:
            run.abandon()

    def do(self, text: str) -> tuple[list[str], Rows]:
        """Play lines, and return those that passed and what changed. A failure goes to `news`."""
        new = journal.new_lines(text, self.settings.root / PLAYTHROUGHS)
        heading = {name: it for name in ("language", "page_key") if (it := getattr(new, name))}
        if not (new.steps or heading):
            raise SetupError('do takes a line of a walkthrough, such as "use Door".')
        if heading and self.lines.steps:
            raise SetupError('"language" and "page with" apply to all lines, so they come first.')
        if heading:
            self.lines = self.lines.but(**heading)
            self._keep(())
            self.close()
        self.get_ready()
        if "missed" in self.news:  # The new lines were meant for a place that was not reached.
            return [], {}
        before = now = self._view or View.of(self.session)
        passed, said = list[str](), list[str]()
        for line in new.steps:
            self._said = []
            miss = self._include(line) if line.verb is Verb.INCLUDE else self._play(line)
            written = self._without_secrets(line_of(line))
            if miss:
                self.news |= {"missed": [written], **miss, "said": self._said}
                self.close()
                break
            passed.append(written)
            said += self._said
            now = self._view = View.of(self.session)
            self._end_state = self.state
        rows = now.changes_since(before)
        labels = (quoted(it.label) for it in now.seen.options)
        shown = " ".join((*now.rows().get("words", ()), *labels))
        return passed, {"said": [it for it in dict.fromkeys(said) if it[1:-1] not in shown]} | rows

    def undo(self, count: int) -> list[str]:
        """Remove the last lines, and return them."""
        steps = self.lines.steps
        if count > len(steps):
            raise SetupError(f"The session has {counted(len(steps), 'line')} to undo, not {count}.")
        self._keep(steps[:-count])
        self._end_state = ()
        self.close()
        return [line_of(it) for it in steps[-count:]]

    def find(self, text: str) -> Rows:
        """Return the variables and nodes that have `text` in their names."""
        assert self._run is not None
        session, wanted = self.session, text.casefold()
        every = session.counts() | session.variables(widely=True)
        values = {name: it for name, it in every.items() if wanted in name.casefold()}
        try:
            values[text] = self._run.steps.value_of(text)
        except KeyError:
            values.pop(text, None)
        names = session.look_up(Lookup(lists_names=True)).nodes
        fitting = [it for it in names if wanted in it.rpartition("/")[2].casefold()][
            :_MAX_NODES_FOUND
        ]
        nodes = (it for name in fitting for it in session.look_up(Lookup(id=name)).candidates[:1])
        return {
            "variables": [f"{word(name)} = {literal(it)}" for name, it in values.items()]
            or ["none"],
            "nodes": [
                f"{word(it.id)}{f' at {numbers(rounded(it.at))}' if it.at else ''}"
                + " (hidden)" * (not it.is_shown)
                for it in nodes
            ],
        }

    def _play(self, line: Step) -> Rows:
        """Play one line and keep it. If it fails, return the rows that say why."""
        session, story, name = self.session, self.session.story, line.text
        if line.verb is Verb.MILESTONE and name in self.player.passed:
            return {"now": ["there is such a milestone already"]}
        if failure := self._follow([line], is_new=True):
            slow = [f'nothing new for {NEW_LINE_TIMEOUT_SECONDS} s. "within 60 s" waits longer']
            offered = [quoted(it.label) for it in session.observation.usable]
            is_unreported = not any(it in dict(failure.lines).get("now", "") for it in offered)
            rows = _failure_rows(failure) | {"offered": offered * is_unreported}
            return rows | {"note": slow * self.player.has_timed_out}
        progress = self.player.latest
        if line.verb is Verb.MILESTONE or progress is None:
            if name in story.stages + story.endings and name not in session.stages:
                return {"now": [f"the adapter has a stage {name}, which has not been reached"]}
        elif progress.healed and _has_only_longer_paths(progress.healed, line):
            line = progress.healed
        elif progress.healed or progress.was_skipped:
            other = [action_of(progress.healed)] if progress.healed else []
            return {"now": ["its target is not there, or not yet"], "nearest": other}
        elif line.verb is Verb.CHOOSE and progress.aim and not self.player.has_waited_at_buttons:
            # With its node's name and its place, the test survives a rewording of the button.
            line = line.but(target=progress.aim.step.target)
        elif progress.aim and progress.aim.thing and line.target and line.target.name:
            # With its kind and its place, the test survives a renaming of the node.
            hinted = node_target(progress.aim.thing)
            line = line.but(target=hinted) if hinted.name else line
        self._keep((*self.lines.steps, line.but(text=self._without_secrets(name))))
        return {}

    def _include(self, line: Step) -> Rows:
        """Add an include and restart, since its file may set the dialogue key and randomness."""
        kept = self.lines.steps
        self._keep((*kept, line))
        try:
            failure = self._replay()
        except BaseException:
            self._keep(kept)
            raise
        if failure:
            self._keep(kept)
        return _failure_rows(failure) if failure else {}

    def _keep(self, steps: Sequence[Step]) -> None:
        is_added = self._is_on_disk and len(steps) > len(self.lines.steps)
        lines = self.lines.but(steps=tuple(steps))
        journal.write(self.file, lines, with_input=not is_added)
        self.lines, self._is_on_disk = lines, True

    def _replay(self) -> Failure | None:
        self.close()
        whole, output = files.load(self.file), self.file.parent / "runs"
        steps = whole.steps[: sum(map(journal.size_of, self.lines.steps))]
        self._is_on_disk = len(steps) == len(whole.steps)
        shutil.rmtree(output, ignore_errors=True)
        own = {"output": output, "display": self.settings.display, "old_dice": whole.old_dice}
        settings = self.settings.but(**SIDE_RUN_OPTIONS | own, walkthrough=None, start_at="")
        run = self._run = _UnreportedRun(settings, "session", say=lambda _: None)
        run.hooks |= _HOOKS
        run.on_pulse = lambda _elapsed, _stage: self._on_pulse()
        run.log.listen(self._on_event)
        run.new_bot(run.launch(run.new_profile()))
        if failure := self.session.failure:
            rows = _failure_rows(failure).items()
            text = "".join(f"\n{label:<9} {'; '.join(texts)}" for label, texts in rows if texts)
            raise PlaythroughFailed(f"The game does not start.{text}")
        assert run.loop is not None
        self.player = LinePlayer(run.loop, self.file, whole.but(steps=()))
        failure = self._follow(steps, is_new=False)
        if self._end_state:
            self.news.pop("errors", None)  # They were reported when these lines were first played.
        return failure

    def _follow(self, steps: Sequence[Step], *, is_new: bool) -> Failure | None:
        assert self._run is not None
        self.player.add(steps, is_new=is_new)
        return self._run.steps.follow(self.player)

    def _without_secrets(self, text: str) -> str:
        return typed_secrets.hidden(self.settings, text)

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Acted):
            for words in map(one_line, event.said):
                # A line that is typed out is reported several times, each time with more letters.
                self._said = [it for it in self._said if not words.startswith(it[1:-1])]
                self._said.append(quoted(words))
        elif isinstance(event, events.Errored) and event.allowed:
            error = event.error
            self.news.setdefault("errors", []).append(f"{error.file}:{error.line}: {error.message}")
        elif isinstance(event, events.Noted) and event.is_error:
            self.news.setdefault("errors", []).append(f"the engine's, not fatal: {event.text}")


def _has_only_longer_paths(healed: Step, typed: Step) -> bool:
    """Return whether healing found the same nodes that were typed, only by longer paths."""
    pairs = ((healed.target, typed.target), (healed.onto, typed.onto))
    return typed.target is not None and all(
        f"/{new.name}".endswith(f"/{old.name}") for new, old in pairs if new and old
    )


def _failure_rows(failure: Failure) -> Rows:
    rows = {label: [text] for label, text in failure.lines if label not in _TEST_ONLY_ROWS}
    if failure.stop is Stop.BLOCKED:
        return rows
    cure = ["to play on past it, open again with --allow-errors REGEX"]
    rows = {"fault": [failure.kind], **{label: [text] for label, text in failure.lines}}
    return rows | {"step": []} | ({"cure": cure} if failure.stop is Stop.SCRIPT_ERROR else {})
