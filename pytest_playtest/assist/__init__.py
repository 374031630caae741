"""What happens when the rules are stuck: Jev, then GPT, under a budget, and their plans."""
