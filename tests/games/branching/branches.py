"""Makes up a branching talk for talk.gd, and works out its true endings and dead ends."""

import json
import random
from typing import NamedTuple

SYLLABLES = [consonant + vowel for consonant in "bdfgklmprtvz" for vowel in "aiou"]


class Truth(NamedTuple):
    states: int
    endings: set
    dead_ends: set
    """The replies that lead from a state with an ending ahead to one with none."""


def reply(text, to, **more):
    return {"text": text, "to": to} | {key.rstrip("_"): value for key, value in more.items()}


def write_talk(path, questions, **more):
    """`questions` has each one's text and then its replies, by title."""
    told = {title: {"text": text, "replies": rest} for title, (text, *rest) in questions.items()}
    path.write_text(json.dumps({"format": 1, "questions": told, **more}), encoding="utf-8")
    return {"TALK": str(path)}


def make_up(seed, *, length=7, flags=2):
    """Questions that lead on, back to a hub, into a loop, to a stall or to an ending."""
    dice = random.Random(seed)
    words = iter(dice.sample([a + b + "n" for a in SYLLABLES for b in SYLLABLES], 2000))
    titles = ["start", *(f"q{number}" for number in range(1, length))]
    names = [f"flag{number}" for number in range(flags)]
    endings = [f"ending_{next(words)}" for _ in range(3)]

    def somewhere(place):
        roll, onward = dice.random(), titles[place + 1 : place + 4] or endings
        if roll < 0.25:
            return titles[dice.randint(max(place - 4, 0), place)]
        if roll < 0.25 + 1.2 / length:
            return dice.choice([*endings, "stall", "maze"])
        return dice.choice(onward)

    def a_reply(place, to):
        more = {dice.choice(["sets", "sets", "clears"]): dice.choice(names)}
        more = more if dice.random() < 0.4 else {}
        if dice.random() < 0.3:
            more |= {"if": dice.choice(names), "else": somewhere(place)}
        return reply(f"Say {next(words)}", to, **more)

    questions = {"maze": ["Which way now?", reply("Say left", "maze"), reply("Say right", "maze")]}
    for place, title in enumerate(titles):
        others = [a_reply(place, somewhere(place)) for _ in range(dice.randint(1, 2))]
        onward = reply(f"Say {next(words)}", [*titles, endings[0]][place + 1])
        replies = dice.sample([onward, *others], len(others) + 1)
        questions[title] = [f"What do you make of the {next(words)}?", *replies]
    return questions


def truth_of(questions):
    start = ("start", frozenset())
    edges, states = {}, [start]
    for state in states:
        title, flags = state
        edges[state] = []
        for each in questions.get(title, [""])[1:]:
            to = each["to"] if each.get("if") in (None, *flags) else each["else"]
            after = (to, (flags | {each.get("sets")}) - {each.get("clears"), None})
            edges[state].append((each["text"], after))
            states += [after] * (after not in states)
    hopeful = {state for state in states if state[0].startswith("ending")}
    while more := {s for s in states if any(to in hopeful for _, to in edges[s])} - hopeful:
        hopeful |= more
    return Truth(
        sum(title in questions for title, _ in states),
        {title for title, _ in states if title.startswith("ending")},
        {text for state in hopeful for text, to in edges[state] if to not in hopeful},
    )
