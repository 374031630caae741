"""What a passing run shows without failing, unless it is strict."""

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.summary import Summary

_MOST_NAMED = 5


def strict_failure(summary: Summary) -> Failure | None:
    """Why a run that has passed so far must fail under `--playtest-strict`."""
    sorts = {
        "finding": summary.findings,
        "recovery": summary.recoveries,
        "healed step": summary.healed,
        "difference": summary.differences,
        "engine error": summary.engine_errors,
    }
    found = [(kind, text) for kind, texts in sorts.items() for text in texts]
    if not found:
        return None
    cause = "\n".join(f"{kind}: {text}" for kind, text in found[:_MOST_NAMED])
    cause += f"\nand {len(found) - _MOST_NAMED} more" * (len(found) > _MOST_NAMED)
    cure = "mend it, or play without --playtest-strict"
    cure += "; --playtest-allow-errors lets an engine error pass" * bool(summary.engine_errors)
    cure += "; --playtest-heal writes healed steps back" * bool(summary.healed)
    kind, subject = found[0]
    lines = (("cause", cause), ("cure", cure))
    return Failure.of(Stop.CHECK_FAILED, Category.STRICT, kind, *lines, subject=subject)
