"""Builds the failures that are not the story's: script errors, hangs, crashes and bad set-up."""

from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.failure import QUIT_IN_ERROR, Category, Failure, ScriptError, Stop
from pytest_playtest.engine.process import GameProcess, StackFrame

QUIT_SECONDS = 30

_EXIT_SECONDS = 5
_MOST_LINES = 8


def script_error(error: ScriptError) -> Failure:
    """Return the failure for a script of the game that did not compile or raised an error."""
    kind = "parse error" if error.message.startswith("Parse Error") else "script error"
    place = f"{error.file}:{error.line}" if error.line else error.file
    cause = f"{place}: {error.message}" if place else error.message
    stack = "\n".join(error.stack[:_MOST_LINES])
    lines = (("cause", cause), ("stack", stack))
    # The subject leaves out the line number, which any edit above that line would change.
    subject = f"{error.file}: {error.message}"
    return Failure.of(Stop.SCRIPT_ERROR, Category.SCRIPT, kind, *lines, subject=subject)


def setup_error(kind: str, cause: str, cure: str, stop: Stop = Stop.SETUP_ERROR) -> Failure:
    """Return the failure for something that must be fixed before the game can be judged."""
    return Failure.of(stop, Category.SETUP, kind, ("cause", cause), ("cure", cure))


def adapter_error(adapter: object, problems: list[str]) -> Failure:
    """Return the failure for an adapter that raised an error or gave a malformed answer."""
    cure = f"correct {adapter}; `playtest check` shows what the bot reads from it"
    return setup_error("adapter error", "\n".join(problems), cure, Stop.ADAPTER_ERROR)


def hang(process: GameProcess, seconds: float) -> Failure:
    """Return the failure for a frame that never ended. The game is killed to get its stack."""
    stack = process.stuck_stack()
    place = f", stuck at {stack[0][0]}:{stack[0][1]}" if stack else ""
    cause = f"the game hung: no frame ended for {seconds:g} s of wall time{place}"
    cure = "" if stack else "if it is only slow, raise --playtest-hang-seconds"
    if stack and stack[0][0].startswith(hooks_folder().as_posix()):
        cause = f"no frame ended for {seconds:g} s of wall time, while the bot's own code ran"
        cure = "the game may be fine: raise --playtest-hang-seconds, and please report it"
    lines = (("cause", cause), _stack(stack), ("cure", cure))
    return Failure.of(Stop.HANG, Category.ENGINE, "hang", *lines, subject=_innermost(stack))


def early_quit(process: GameProcess, status: int | None) -> Failure:
    """Return the failure for a game that quit by itself. `status` is None if it never exited."""
    if status is None or status < 0 or process.crash_stack():
        return bad_exit(process, status, QUIT_SECONDS)
    cause = f"the game quit by itself, with status {status}"
    kind = QUIT_IN_ERROR if status else "early quit"
    return Failure.of(Stop.GAME_QUIT, Category.ENGINE, kind, ("cause", cause))


def bad_exit(process: GameProcess, status: int | None, seconds: float) -> Failure:
    """Return the failure for a game that hung, crashed or gave an error status as it closed."""
    failure = hang(process, seconds) if status is None else crash(process, "")
    return failure.adding(("when", "while the game was closing"))


def crash(process: GameProcess, bad_message: str) -> Failure:
    """Return the failure for a lost connection. `bad_message` describes invalid data, if any."""
    status = None if bad_message else process.wait(_EXIT_SECONDS)
    output = process.tail(_MOST_LINES)
    if "Refusing to play" in output:
        cure = "remove the `_sc_` file or the setting that moves user://, so that saves stay safe"
        return setup_error("profile not isolated", process.tail(1), cure)
    if "The hooks do not compile" in output:
        cure = "please report it, with the run's godot.log; the fault is playtest's, not the game's"
        cause = "playtest's hooks do not compile in this project"
        return setup_error("hooks do not compile", cause, cure)
    if "The main scene does not load" in output:
        errors = [line for line in process.tail(200).splitlines() if line.startswith("ERROR")]
        cure = "open the game in the editor, and see that every file that it needs is checked in"
        return setup_error("no game", "\n".join([process.tail(1), *errors[:3]]), cure)
    if status is None:
        cause = f"the game sent {bad_message}" if bad_message else "the game closed its connection"
    elif status < 0:
        cause = f"the game crashed or was killed, by signal {-status}"
    else:
        cause = f"the game crashed, with status {status}"
    stack = process.crash_stack()
    lines = (("cause", cause), _stack(stack) if stack else ("output", output))
    return Failure.of(Stop.CRASH, Category.ENGINE, "crash", *lines, subject=_innermost(stack))


def _innermost(frames: list[StackFrame]) -> str:
    return "".join(f"{file} in {function}" for file, _, function in frames[:1])


def _stack(frames: list[StackFrame]) -> tuple[str, str]:
    calls = [f"{file}:{line} in {function}" for file, line, function in frames[:_MOST_LINES]]
    return "stack", "\n".join(calls)
