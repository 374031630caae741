"""Copies the example with its ids, labels and keys scrambled, so that no rule can lean on them."""

import random
import re
import shutil
import string
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
GAME = REPOSITORY / "examples" / "valley"
ADAPTER = REPOSITORY / "playthroughs" / "adapter.gd"

_ID = re.compile(r'^(?:id|flag|leads_to) = "(\w+)"$', re.MULTILINE)
_ITEM = re.compile(r'^\t"(\w+)": "(.+)",$', re.MULTILINE)
_SHOWN = re.compile(r"^((?:label|verb|text|title|epilogue|lines|chapters) = )(.+)$", re.MULTILINE)
_QUOTED = re.compile(r'"([^"\n]*)"')
_ENTITY = re.compile(r'^\[node name="(\w+)".*\n(?:.+\n)*?(?:id|label) = "', re.MULTILINE)
_NODE_PATH = re.compile(r'(\[node name|parent)="([^"]+)"')
_KEY = re.compile(r'(?<="physical_keycode":)\d+')


def scrambled_copy(folder: Path, seed: int) -> dict[str, str]:
    """Write `game/` and `adapter.gd` into a folder. Returns what each id has become."""
    dice = random.Random(seed)
    game = folder / "game"
    shutil.copytree(GAME, game, ignore=shutil.ignore_patterns(".godot"))
    adapter = Path(shutil.copyfile(ADAPTER, folder / "adapter.gd"))
    files = [adapter, *(p for p in game.rglob("*") if p.suffix in (".gd", ".tscn", ".tres"))]
    texts = {path: path.read_text(encoding="utf-8") for path in files}
    letters = "".join(dice.sample(string.ascii_lowercase, 26))
    cipher = str.maketrans(string.ascii_letters, letters + letters.upper())

    catalogue = game / "items" / "items.gd"
    ids = {item for item, _ in _ITEM.findall(texts[catalogue])}
    ids.update(*(_ID.findall(text) for text in texts.values()))
    renamed = {old: old.translate(cipher) for old in ids}
    texts[catalogue] = _ITEM.sub(
        lambda m: f'\t"{m[1]}": "{m[2].translate(cipher)}",', texts[catalogue]
    )
    for path, text in texts.items():
        new = _QUOTED.sub(lambda m: f'"{renamed.get(m[1], m[1])}"', text)
        if path.suffix != ".gd":
            new = _SHOWN.sub(lambda m: m[1] + _garbled(m[2], cipher), new)
        if path.parent.name == "areas":
            new = _with_things_renamed(new, cipher)
        path.write_text(new, encoding="utf-8")

    keys = dice.sample(range(ord("A"), ord("Z") + 1), 26)
    project = game / "project.godot"
    rebound = _KEY.sub(lambda _: str(keys.pop()), project.read_text(encoding="utf-8"))
    project.write_text(rebound, encoding="utf-8")
    return renamed


def _garbled(value: str, cipher: dict[int, int]) -> str:
    return _QUOTED.sub(lambda m: m[0].translate(cipher), value)


def _with_things_renamed(scene: str, cipher: dict[int, int]) -> str:
    """The bot knows a thing by its node's path, so those names are ids too."""
    names = {name: name.translate(cipher) for name in _ENTITY.findall(scene)}

    def renamed(found: re.Match[str]) -> str:
        return f'{found[1]}="{"/".join(names.get(part, part) for part in found[2].split("/"))}"'

    return _NODE_PATH.sub(renamed, scene)
