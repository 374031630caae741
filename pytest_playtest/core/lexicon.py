"""What names usually mean. The words are in lexicon.toml, which says how they are matched."""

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
    """As they are written, the likeliest first."""
    return _topics()[topic]


def topics_of(section: str) -> list[str]:
    """The names in one section."""
    return [topic.partition(".")[2] for topic in _topics() if topic.startswith(f"{section}.")]


def for_the_hooks() -> dict[str, list[str]]:
    """The topics that the hooks need from frame to frame."""
    return {topic: entries(f"hooks.{topic}") for topic in topics_of("hooks")}


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Lower case words without accents or punctuation: "NewGameButton" gives "new game"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(word for word in re.findall(r"[^\W_]+", bare) if word not in _FILLERS)


def contains(words: str, phrase: str) -> bool:
    """Whether plain words hold a plain phrase, as whole words."""
    return phrase in words if ord(phrase[0]) >= _FIRST_IDEOGRAPH else f" {phrase} " in f" {words} "


@lru_cache(maxsize=16384)
def rank(topic: str, text: str) -> int | None:
    """The place of the topic's first entry that the text holds."""
    words = plain(text)
    return next((n for n, entry in enumerate(entries(topic)) if _matches(entry, words)), None)


def says(topic: str, text: str) -> bool:
    """Whether the text holds one of the topic's entries."""
    return rank(topic, text) is not None


def _matches(entry: str, words: str) -> bool:
    phrase = plain(entry)
    if entry.startswith("="):
        return words == phrase
    return f" {phrase}" in f" {words}" if entry.endswith("*") else contains(words, phrase)
