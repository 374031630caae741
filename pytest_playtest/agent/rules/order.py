"""The built-in rules, in the order in which the chooser hears them."""

from pytest_playtest.agent.chooser import BuiltInRule
from pytest_playtest.agent.rules import dialogue, exploring, goals, menus, patience, wishes

RULES: tuple[BuiltInRule, ...] = (
    wishes.follow_routine,
    patience.let_it_play_out,
    wishes.pick_language,
    wishes.start_new_game,
    wishes.take_wanted_option,
    wishes.type_wanted_text,
    wishes.press_wanted_key,
    goals.try_the_controls,
    goals.clear_the_way,
    exploring.take_detour,
    goals.follow_goal,
    goals.click_goal,
    goals.pause,
    dialogue.answer_for_the_score,
    dialogue.page_dialogue,
    menus.work_menu,
    patience.wait_out,
    patience.explore_freely,
    patience.wait_longer,
)
RECOVERY: tuple[BuiltInRule, ...] = (patience.look_elsewhere, patience.wait_and_retry)
"""For when the rules are stuck, before anyone is asked."""
