"""`playtest check`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.cli.shared import listed

if TYPE_CHECKING:
    from pytest_playtest.agent.beliefs.controls import Grasp
    from pytest_playtest.core.observation import Goal, Observation

_SECONDS = 30


@click.command()
@shared.game_argument
@shared.duration_option(_SECONDS, "play")
@shared.with_options(*shared.PLAYING)
def check(game: Path | None, **typed: Any) -> None:
    """Show what the bot sees in GAME, and check the adapter.

    It plays for a short while, and then again to see whether the game repeats.
    """
    from pytest_playtest.core.steps import Action
    from pytest_playtest.run.replay.fairness import Finding, prove_fair
    from pytest_playtest.run.replay.suspects import what_may_not_repeat

    settings = shared.settings_for(game, typed | {"mode": "robot", "assist": ""})
    seconds = settings.duration
    _show("Checking", {"game": settings.game, "adapter": settings.adapter or "none"})
    with shared.playing(settings, "playtest check") as run:
        run.hooks |= {"thorough": True, "sample_frames": 1 if seconds <= _SECONDS else 30}
        live = run.launch(run.new_profile())
        _show("At the start, the bot sees", _described(live.observation))
        run.new_bot(live).explore(game_seconds=seconds, must_enter=False)
        _show(f"After {seconds:g} game seconds", _described(live.observation))
        evidence = live.do(Action(skill="check")).found
        likely = run.beliefs.controls.likely_for
        keys = {role: " or ".join(likely(role)) for role in ("interact", "advance")}
        _show("It inferred", evidence.inferred | keys)
        if gaps := _gaps(evidence.inferred, run.beliefs.controls.grasp()):
            _show("It could not infer", gaps)
        if settings.adapter:
            mistakes = "\n".join(evidence.mistakes) or "none found"
            _show("The adapter", {"has": ", ".join(evidence.methods), "mistakes": mistakes})
    proof = prove_fair(run.folder, settings, shared.say)
    repeats = "yes: " if proof.finding is Finding.FAIR else "no: "
    later = {"may differ later": "\n".join(what_may_not_repeat(settings))}
    told = later if proof.finding is Finding.FAIR else dict(proof.lines)
    _show("Played again with no bot", {"same": repeats + proof.headline, **told})
    if evidence.mistakes or proof.finding is Finding.UNFAIR:
        click.get_current_context().exit(1)


def _gaps(inferred: Mapping[str, str], grasp: Grasp) -> dict[str, str]:
    gaps = {}
    if inferred["player"] == "none here":
        gaps["player"] = "if there is one by now, return it from player()"
    elif "movement" not in inferred:
        gaps["movement"] = "no key or click moved the player; see controls() and settings()"
    if not grasp.knows_interact and grasp.movement not in ("", "click"):
        gaps["interact"] = "no key was seen to interact; name it in controls()"
    if grasp.unused:
        gaps["actions"] = f"what these are for: {listed(grasp.unused)}"
    return gaps


def _described(seen: Observation) -> dict[str, object]:
    def amounts(stock: Mapping[str, Any]) -> str:
        return listed(f"{k} {v:g}" if type(v) is float else f"{k} {v}" for k, v in stock.items())

    return {
        "stage": seen.stage,
        "quest": seen.quest,
        "scene": seen.scene,
        "area": seen.area,
        "mode": f"{seen.mode}, paused" if seen.paused else seen.mode,
        "player": seen.position and f"at {tuple(round(axis, 1) for axis in seen.position)}",
        "passable": listed(seen.passable),
        "goals": listed(map(_goal, seen.goals)) or "none",
        "things": listed(thing.name or thing.id for thing in seen.things),
        "items": amounts(seen.items),
        "hand": seen.hand,
        "meters": amounts(seen.meters | seen.clock),
        "facts": amounts(seen.facts),
        "interface": seen.interface,
        "options": listed(f"{o.label} (avoided)" if o.avoid else o.label for o in seen.options),
        "text": listed([f"{seen.speaker}: {seen.text}" if seen.speaker else seen.text]),
    }


def _goal(goal: Goal) -> str:
    nearest = [thing.name or thing.id for thing in goal.targets[:1]]
    return " ".join([goal.kind, *([goal.text] if goal.text else nearest or goal.needs)])


def _show(title: str, rows: Mapping[str, object]) -> None:
    filled = {label: str(value) for label, value in rows.items() if value}
    shared.say(title if filled else f"{title}\n  nothing")
    shared.say_rows(filled.items(), max([9, *map(len, filled)]) + 1)
    shared.say("")
