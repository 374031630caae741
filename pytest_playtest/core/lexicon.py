"""Matches names and texts against the word lists in lexicon.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

_FILLERS = frozenset({"button", "btn"})
# Chinese, Japanese and Korean put no spaces round a word.
_FIRST_IDEOGRAPH = 0x2E80


@cache
def _topics() -> dict[str, list[str]]:
    sections = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))
    return {
        f"{section}.{name}": [entry.strip() for entry in listed.split(",")]
        for section, topics in sections.items()
        for name, listed in topics.items()
    }


def entries(topic: str) -> list[str]:
    """Returns a topic's entries as they are written, the likeliest first."""
    return _topics()[topic]


def topics_of(section: str) -> list[str]:
    """Returns the names of the topics in one section."""
    return [topic.partition(".")[2] for topic in _topics() if topic.startswith(f"{section}.")]


def for_the_hooks() -> dict[str, list[str]]:
    """Returns the topics that the hooks match by themselves."""
    return {topic: entries(f"hooks.{topic}") for topic in topics_of("hooks")}


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Returns lower case words with no accents or punctuation: "NewGameButton" gives "new game"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(word for word in re.findall(r"[^\W_]+", bare) if word not in _FILLERS)


def contains(words: str, phrase: str) -> bool:
    """Whether `words` contains `phrase` as whole words. Both must have been through `plain`."""
    return phrase in words if ord(phrase[0]) >= _FIRST_IDEOGRAPH else f" {phrase} " in f" {words} "


@lru_cache(maxsize=16384)
def rank(topic: str, text: str) -> int | None:
    """Returns the index of the topic's first entry that the text contains, or None."""
    words = plain(text)
    return next((n for n, entry in enumerate(entries(topic)) if _matches(entry, words)), None)


def says(topic: str, text: str) -> bool:
    """Whether the text contains one of the topic's entries."""
    return rank(topic, text) is not None


def _matches(entry: str, words: str) -> bool:
    phrase = plain(entry)
    if entry.startswith("="):
        return words == phrase
    return f" {phrase}" in f" {words}" if entry.endswith("*") else contains(words, phrase)
