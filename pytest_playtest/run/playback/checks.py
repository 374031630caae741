"""The checks of the step that is being played. The hooks look at them as the frames pass."""

from collections.abc import Collection, Mapping
from typing import Any

from pytest_playtest.engine.session import Session
from pytest_playtest.model.steps import OF_VALUES, Check, CheckResult, Sign, Step
from pytest_playtest.walkthroughs.words import literal
from pytest_playtest.walkthroughs.writing import check_of

_LASTING = (Sign.IS, Sign.AT_LEAST, Sign.AT_MOST, Sign.GONE, Sign.SCENE)


class StepChecks:
    """One that has been seen to pass has passed, whatever happens later.

    `may_go` are the nodes that any check of the walkthrough expects to be gone.
    """

    def __init__(self, session: Session, step: Step, may_go: Collection[str]) -> None:
        self.all = step.checks
        self._session, self._step, self._may_go = session, step, sorted(may_go)

    @property
    def for_the_hooks(self) -> dict[str, Any]:
        """With all that the recording knows of the nodes and scenes that they name."""
        recorded, checks = self._step.recorded, []
        for check in self.all:
            node = recorded.nodes.get(check.name) if recorded else None
            uid = recorded.uids.get(check.name, "") if recorded else ""
            checks.append(check.model_dump() | {"node": node and node.model_dump(), "uid": uid})
        return {"checks": checks, "may_go": self._may_go}

    @property
    def have_passed(self) -> bool:
        """Whether there are checks, and all of them have passed."""
        return bool(self.all) and not self.failed

    @property
    def passed_before(self) -> bool:
        """Whether the game was as the step leaves it, in some lasting way, when it began."""
        return self.have_passed and any(it.sign in _LASTING for it in self.all)

    @property
    def failed(self) -> list[tuple[Check, CheckResult]]:
        """Those that have yet to pass."""
        results = [*self._session.check_results, *[CheckResult()] * len(self.all)]
        return [it for it in zip(self.all, results, strict=False) if not it[1].passed]

    def begin(self, renamed: Mapping[str, str]) -> None:
        """Have the hooks look at them from now on. `renamed` has the nodes' new names."""
        self.all = tuple(_with_names_of_today(it, renamed) for it in self._step.checks)
        self._session.begin_checks(self.for_the_hooks)

    def told(self) -> str:
        """How each one stands that has not passed."""
        return "; ".join(_how_it_stands(*it) for it in self.failed)


def _with_names_of_today(check: Check, renamed: Mapping[str, str]) -> Check:
    mark = "$" * (check.sign in OF_VALUES)
    for old, new in renamed.items() if check.sign is not Sign.SCENE else ():
        is_its_own = check.name == old and check.sign in (Sign.GONE, Sign.SHOWS)
        if is_its_own or (old and check.name.startswith((f"{mark}{old}.", f"{mark}{old}/"))):
            return check.but(name=mark + new + check.name[len(mark + old) :])
    return check


def _how_it_stands(check: Check, result: CheckResult) -> str:
    if not result.exists:
        return f"the game has no {'scene ' * (check.sign is Sign.SCENE)}{check.name}"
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
    return f"{check_of(check)} did not happen"
