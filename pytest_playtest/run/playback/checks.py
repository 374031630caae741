"""The checks of the step that is being played. The hooks look at them as the frames pass."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pytest_playtest.engine.session import Session
from pytest_playtest.model.steps import OF_VALUES, Check, CheckResult, Sign, Step, Verb
from pytest_playtest.walkthroughs.words import literal
from pytest_playtest.walkthroughs.writing import check_of

_LASTING = (Sign.IS, Sign.AT_LEAST, Sign.AT_MOST, Sign.GONE, Sign.SCENE)


class StepChecks:
    """One that has been seen to pass has passed, whatever happens later.

    `may_go` are the nodes that any check of the walkthrough expects to be gone. `until` are
    the checks of the repeat that the step is in, which the hooks look at too, and list first.
    """

    def __init__(
        self,
        session: Session,
        step: Step,
        may_go: Collection[str],
        until: "StepChecks | None" = None,
    ) -> None:
        self.all = step.checks
        self._session, self._step, self._may_go = session, step, sorted(may_go)
        self._until = until
        self._with_until = [until, self] if until else [self]
        self._passed: list[Check] = []
        """Those that had passed when the hooks were given others."""

    @property
    def for_the_hooks(self) -> dict[str, Any]:
        """With all that the recording knows of the nodes and scenes that they name."""
        recorded = self._step.recorded
        checks = self._until.for_the_hooks["checks"] if self._until else []
        # A scene that is only waited for need not be entered anew.
        waits = {"only_waits": self._step.verb is Verb.WAIT and not recorded}
        for check in self._watched:
            node = recorded.nodes.get(check.name) if recorded else None
            uid = recorded.uids.get(check.name, "") if recorded else ""
            known = {"node": node and node.model_dump(), "uid": uid}
            checks.append(check.model_dump() | known | waits)
        return {"checks": checks, "may_go": self._may_go}

    @property
    def have_passed(self) -> bool:
        """Whether there are checks, and all of them have passed."""
        return bool(self._watched) and not self.failed

    @property
    def passed_before(self) -> bool:
        """Whether the game was as the step leaves it, in some lasting way, when it began."""
        return self.have_passed and any(it.sign in _LASTING for it in self.all)

    @property
    def failed(self) -> list[tuple[Check, CheckResult]]:
        """Those that have yet to pass."""
        own = self._session.check_results[len(self._until.all) if self._until else 0 :]
        has_quit = self._session.failure is not None and self._session.failure.is_a_clean_quit
        passed = [*self._passed, *[Check(sign=Sign.QUITS)] * has_quit]
        results = zip(self._watched, [*own, *[CheckResult()] * len(self.all)], strict=False)
        return [(it, result) for it, result in results if not (result.passed or it in passed)]

    def begin(self, renamed: Mapping[str, str]) -> None:
        """Have the hooks look at them from now on. `renamed` has the nodes' new names."""
        for each in self._with_until:
            named = (_with_names_of_today(it, renamed) for it in each._step.checks)
            each.all = tuple(map(self._with_its_whole_path, named))
        self._session.begin_checks(self.for_the_hooks)

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """While the hooks look at another step's checks. What has passed stays so."""
        for each in self._with_until:
            failed = [it for it, _ in each.failed]
            each._passed = [it for it in each.all if it not in failed]
        try:
            yield
        finally:
            self._session.begin_checks(self.for_the_hooks)

    def told(self) -> str:
        """How each one stands that has not passed."""
        return "; ".join(_how_it_stands(*it) for it in self.failed)

    @property
    def _watched(self) -> list[Check]:
        """A picture is compared only once the step has passed, by pictures.py."""
        return [it for it in self.all if it.sign is not Sign.LOOKS]

    def _with_its_whole_path(self, check: Check) -> Check:
        if check.sign is not Sign.SCENE or self._step.recorded:
            return check
        return check.but(name=scene_named(check.name, self._session) or check.name)


def scenes_of(session: Session) -> list[str]:
    """Every scene file of the game, as a check names it."""
    folder = session.live.copy.folder
    return [it.relative_to(folder).with_suffix("").as_posix() for it in folder.rglob("*.tscn")]


def scene_named(name: str, session: Session) -> str | None:
    """The scene with this path, or else the only one whose path ends so."""
    name = name.removeprefix("res://").removesuffix(".tscn")
    if os.path.isfile(session.live.copy.folder / f"{name}.tscn"):  # noqa: PTH113 (It never raises.)
        return name
    fitting = [it for it in scenes_of(session) if it.endswith(f"/{name}")]
    return fitting[0] if len(fitting) == 1 else None


def _with_names_of_today(check: Check, renamed: Mapping[str, str]) -> Check:
    mark = "$" * (check.sign in OF_VALUES)
    for old, new in renamed.items() if check.sign is not Sign.SCENE else ():
        is_its_own = check.name == old and check.sign in (Sign.GONE, Sign.SHOWS)
        if is_its_own or (old and check.name.startswith((f"{mark}{old}.", f"{mark}{old}/"))):
            return check.but(name=mark + new + check.name[len(mark + old) :])
    return check


def _how_it_stands(check: Check, result: CheckResult) -> str:
    if not result.exists:
        what = (
            "script variable " if check.sign in OF_VALUES else "scene " * (check.sign is Sign.SCENE)
        )
        return f"the game has no {what}{check.name}"
    if check.sign in OF_VALUES:
        return f"{check.name} is {'still ' * (result.now == result.was)}{literal(result.now)}"
    match check.sign:
        case Sign.SCENE:
            is_hidden = result.now == check.name
            return f"the scene is {result.now}{', but it is hidden' * is_hidden}"
        case Sign.GONE:
            return f"{check.name} is still there"
        case Sign.SHOWS:
            return f"{check.name} does not show"
        case Sign.SAYS_NOT:
            return f"the screen still says {literal(check.value)}"
    return f"{check_of(check)} did not happen"
