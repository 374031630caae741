"""What happens when the rules are stuck: Jev, then GPT, under a budget, and their plans."""

from pytest_playtest.assist.access import check_keys, missing_key
from pytest_playtest.assist.escalation import Ladder

__all__ = ["Ladder", "check_keys", "missing_key"]
