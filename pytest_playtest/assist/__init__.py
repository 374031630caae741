"""What happens when the rules are stuck: promoted plans, then Jev, then GPT, under a budget."""

from pytest_playtest.assist.access import check_keys, missing_key
from pytest_playtest.assist.escalation import Ladder

__all__ = ["Ladder", "check_keys", "missing_key"]
