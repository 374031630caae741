"""A session goes back to any step of its trace by input alone, and the bot carries on."""

import pytest
from click.testing import CliRunner

from pytest_playtest.cli import main
from pytest_playtest.engine.session import DoesNotRepeat

ADAPTER = "kit/adapter.gd"


@pytest.mark.smoke
def test_every_point_has_its_state_key_and_leads_on_to_the_end(play):
    with play("learning/errands", ADAPTER) as run:
        run.bot.reach("end")
        loop = run.playthrough.loop
        trace = loop.session.trace
        for length, step in enumerate(trace[:-1], start=1):
            loop.restore(trace[:length])
            assert (loop.now.state_key, loop.now.frame) == (step.state_key, step.frame)
            assert "end" not in loop.session.stages
            run.bot.reach("end")
            assert loop.now.state_key == trace[-1].state_key
    assert len({step.state_key for step in trace}) >= 4
    replay = CliRunner().invoke(main, ["replay", str(run.folder), "--display", "headless"])
    assert "same as the run" in replay.output


def test_a_step_keeps_the_alternatives_and_another_can_be_taken(play):
    with play("learning/errands", ADAPTER) as run:
        run.bot.reach("well")
        loop = run.playthrough.loop
        *before, reply = loop.session.trace
        assert (reply.decision.action.id, reply.alternatives) == (
            "choose:Gladly",
            ("choose:Later",),
        )
        assert reply.effect.stage == ("start", "well")
        loop.restore(tuple(before))
        loop.chooser.rule_out(loop.now, reply.decision.action)
        run.bot.reach("well")
        assert loop.session.trace[-1].decision.action.id == "choose:Later"


def test_a_game_that_does_not_repeat_is_said_not_to(play):
    with play("learning/errands", ADAPTER, env={"LUCK": "1"}) as run:
        run.bot.reach("end")
        loop = run.playthrough.loop
        with pytest.raises(DoesNotRepeat, match=r"use:Well, left errands.purse \d+ the first time"):
            loop.restore(loop.session.trace)
        run.bot.reach("end")
    assert run.summary.passed
    assert "does not repeat" in run.summary.findings[0]
