"""Copies the tiny games with their nodes, variables and input actions renamed at random.

What a player sees stays as it is: the words on screen, and the keys that the actions are bound to.
"""

import random
import re
import shutil
import string

FOLDERS = ("kit", "healthy", "faults", "mishaps", "rpg")

_ACTION = re.compile(r"^(\w+)=\{$", re.MULTILINE)
_VARIABLE = re.compile(r"^var (\w+)", re.MULTILINE)
_NODE = re.compile(
    r'(?:add_(?:wall|thing|trigger|menu|block)\(\s*|\bname = |\.new\(\), |\[node name=)"(\w+)"'
)
_ON_SCREEN = re.compile(r'(?:add_button\([^"\n]*|_add\(|text = |"choose": )"(\w+)"')
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"(?: in scene)?|#.*|\b\w+\b\(?')


def renamed_copy(source, target, seed):
    """Returns what each name has become."""
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".godot", "dev"))
    for folder in target.iterdir():
        if folder.is_dir() and folder.name not in FOLDERS:
            shutil.rmtree(folder)
    files = [file for name in FOLDERS for file in sorted((target / name).iterdir())]
    texts = {file: file.read_text("utf-8") for file in files if file.suffix in (".gd", ".tscn")}
    whole, project = "\n".join(texts.values()), target / "project.godot"
    dice = random.Random(seed)

    def new_names(names):
        return {old: "".join(dice.choices(string.ascii_lowercase, k=9)) for old in sorted(names)}

    actions = new_names(set(_ACTION.findall(project.read_text())))
    nodes = new_names(set(_NODE.findall(whole)) - set(_ON_SCREEN.findall(whole)))
    methods = set(re.findall(r"^func (_\w+)", whole, re.MULTILINE))
    variables = new_names(set(_VARIABLE.findall(whole)) - methods)

    def rename(match):
        token = match[0]
        if token.endswith(" in scene"):
            return f'"{variables[token.split(chr(34))[1]]}" in scene'
        if token.startswith('"'):
            return f'"{(actions | nodes).get(token[1:-1], token[1:-1])}"'
        is_a_path = match.string[match.start() - 1] == "$"
        return (nodes if is_a_path else variables).get(token, token)

    for file, text in texts.items():
        file.write_text(_TOKEN.sub(rename, text), "utf-8")
    project.write_text(_ACTION.sub(lambda match: actions[match[1]] + "={", project.read_text()))
    return actions | nodes | variables
