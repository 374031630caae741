"""Makes up a story for game.gd to play: rooms, recipes three deep, locked doors and day gates.

A story can be finished by construction. Each chapter's things lie in rooms that are open by then,
and every item of a chapter is needed, so taking away all that gives one of them breaks the story.
"""

import json
import random
from itertools import combinations, product

COLUMNS, ROWS = 16, 9
MOST_STAMINA = 10
# A chapter's things are spread over this many of the latest rooms.
SPREAD = 4
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def write_story(path, seed, *, chapters=3, cut=False):
    """Writes the story as JSON. With `cut`, one link is taken out, and its item is returned."""
    story = Story(random.Random(seed))
    for _ in range(chapters):
        story.add_chapter()
    link = story.cut() if cut else None
    story.write(path)
    return link


class Story:
    def __init__(self, dice):
        self.dice = dice
        self.rooms = {}
        self.quests = []
        self.links = []
        self.words = set()
        self.free = {}
        self.add_room()

    def write(self, path):
        content = {"format": 1, "rooms": self.rooms, "quests": self.quests}
        path.write_text(json.dumps(content), encoding="utf-8")

    def word(self):
        while (word := "".join(self.dice.choices(SYLLABLES, k=3))) in self.words:
            pass
        self.words.add(word)
        return word

    def add_room(self):
        cells = set(product(range(1, COLUMNS - 1), range(1, ROWS - 1)))
        walls = set()
        for _ in range(self.dice.randint(3, 7)):
            x, y = self.dice.choice(sorted(cells))
            dx, dy = self.dice.choice([(1, 0), (0, 1)])
            wall = {(x + dx * i, y + dy * i) for i in range(self.dice.randint(2, 5))} & cells
            if is_connected(cells - wall):
                cells -= wall
                walls |= wall
        name = self.word()
        self.free[name] = self.dice.sample(sorted(cells), len(cells))
        self.rooms[name] = {"walls": sorted(walls), "start": self.free[name].pop(), "things": []}
        return name

    def some_room(self):
        return self.dice.choice(list(self.rooms)[-SPREAD:])

    def place(self, kind, *offers, room=None, **fields):
        room = room or self.some_room()
        thing = {"name": self.word().title(), "kind": kind, "cell": self.free[room].pop()}
        self.rooms[room]["things"].append(thing | {"offers": list(offers)} | fields)
        return thing["name"]

    def join(self, near, far, **lock):
        self.place("door", lock, room=near, to=far)
        self.place("door", {}, room=far, to=near)

    def add_chapter(self):
        dice = self.dice
        first_link = len(self.links)
        # Rooms are joined only within a chapter, so that no way leads round a lock.
        rooms = [next(reversed(self.rooms)), self.add_room(), self.add_room()]
        for pair in dice.sample(list(combinations(rooms, 2)), dice.choice([2, 2, 3])):
            self.join(*pair)
        self.place("bed", {"gives": {"stamina": MOST_STAMINA, "day": 1}})
        # Neither is needed: one gives without end what nobody wants, and one saves a night's sleep.
        self.place("source", {"gives": {self.word(): 1}})
        if dice.random() < 0.5:
            self.place("chest", {"gives": {"ration": 2}})
        key = self.add_item(dice.randint(0, 2))
        depths = dice.sample([3, dice.randint(0, 1)], 2)
        wanted = {self.add_item(depth): 1 for depth in depths}
        near, locked = dice.choice(rooms), self.add_room()
        self.join(near, locked, **{dice.choice(["costs", "needs"]): {key: 1}})
        quest = {"id": self.word(), "room": locked, "needs": wanted}
        quest["target"] = self.place("person", room=locked)
        quest["days"] = dice.choice([0, 1, 3])
        quest["hour"] = dice.choice([0, 0, 18])
        # The bag is cleared of a finished chapter, so that a longer story differs only in length.
        quest["leftovers"] = self.links[first_link:]
        self.quests.append(quest)

    def add_item(self, depth, *, single=True):
        """A new item that takes `depth` recipes to make. Only a single one may lie in a chest."""
        dice, item = self.dice, self.word()
        self.links.append(item)
        if depth == 0 and single:
            self.place("chest", {"gives": {item: 1}})
        elif depth == 0:
            offer = {"gives": {item: dice.randint(1, 3)}, "costs": {"stamina": dice.randint(1, 4)}}
            if dice.random() < 0.5:
                offer["hand"] = self.add_item(0)
            for _ in range(dice.randint(1, 2)):
                self.place("source", offer)
        else:
            depths = [depth - 1, 0][: dice.randint(1, 2)]
            costs = {self.add_item(below, single=False): dice.randint(1, 2) for below in depths}
            part = next(iter(costs))
            offers = [
                {"gives": {item: dice.randint(1, 2)}, "costs": costs},
                # One recipe that leads nowhere, and one that leads in a circle.
                {"gives": {self.word(): 1}, "costs": {part: 1}},
                {"gives": {part: 1}, "costs": {item: 2}},
            ]
            self.place("bench", *dice.sample(offers, len(offers)))
        return item

    def cut(self):
        link = self.dice.choice(self.links)
        for room in self.rooms.values():
            for thing in room["things"]:
                thing["offers"] = [o for o in thing["offers"] if link not in o.get("gives", {})]
        return link


def is_connected(cells):
    found = [min(cells)]
    for x, y in found:
        beside = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
        found += beside & cells - set(found)
    return len(found) == len(cells)
