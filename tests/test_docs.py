"""What the README and the manual name exists, and their examples work."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from configparser import ConfigParser
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
import yaml
from markdown_it import MarkdownIt

from pytest_playtest.cli import main
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.install.finder import find_engine
from pytest_playtest.engine.profile import Profile
from pytest_playtest.report import read_run
from pytest_playtest.run.options import OPTIONS
from pytest_playtest.run.playback.plan_files import load_plans
from pytest_playtest.walkthroughs import files
from pytest_playtest.walkthroughs.formatter import text_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


@cache
def source_code():
    folders = ("pytest_playtest", "godot_hooks", "tests", "examples", "benchmarks")
    paths = (path for name in folders for path in (ROOT / name).rglob("*"))
    return b"".join(path.read_bytes() for path in paths if path.suffix in (".py", ".gd"))


def examples(language):
    """Each block of code by a name that tells its page and line."""
    return {
        f"{page.stem.replace('-', '_')}_line_{token.map[0] + 1}": token.content
        for page in PAGES
        for token in tokens(page)
        if token.type == "fence" and token.info == language
    }


def code_of(page):
    code = (t for t in tokens(page) if t.type in ("fence", "code_inline", "code_block"))
    pieces = (t.content for t in code if t.info != "walkthrough")
    return re.sub(r"\\\n", " ", "\n".join(pieces))


def anchors(page):
    found = tokens(page)
    titles = (found[n + 1].content for n, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_links_resolve(page):
    for token in tokens(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@each_page
def test_options_and_variables_exist(page):
    code = code_of(page)
    flags = re.findall(r"--playtest-(?:no-)?([a-z-]+)", code)
    keys = re.findall(r"\bplaytest_(\w+) *=", code)
    assert {name.replace("-", "_") for name in flags + keys} <= set(OPTIONS)
    variables = re.findall(r"\b(?:PLAYTEST|OPENAI|TYPESAFE|VALLEY)_[A-Z_]+", code)
    assert [name for name in variables if name.encode() not in source_code()] == []


def test_the_files_that_the_architecture_names_exist():
    names = re.findall(r"[\w/]+\.(?:py|gd|toml)\b", code_of(ROOT / "docs/architecture.md"))
    folders = (ROOT, ROOT / "pytest_playtest", ROOT / "godot_hooks")
    assert [name for name in names if not any((it / name).exists() for it in folders)] == []


def test_walkthrough_examples_are_read(tmp_path):
    for name, text in examples("walkthrough").items():
        file = tmp_path / f"{name}.walkthrough"
        file.write_text(text, encoding="utf-8")
        assert files.load(file).steps, name


def test_the_site_and_the_overview_list_every_page():
    pages = {page.name for page in ROOT.glob("docs/*.md")}
    for listing in ("zensical.toml", "docs/index.md"):
        listed = re.findall(r"[\w-]+\.md", (ROOT / listing).read_text(encoding="utf-8"))
        assert {"index.md", *listed} == pages, listing


@each_page
def test_commands_and_files_exist(page):
    code = code_of(page)
    for name, rest in re.findall(r"(?m)(?:^|&& |  )playtest ([a-z]+)\b([^#&|\n]*)", code):
        command = main.get_command(click.Context(main), name)
        assert command, f"playtest {name}"
        if isinstance(command, click.Group) and rest.split():
            command = command.commands[rest.split()[0]]
        taken = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", rest)) <= taken | {"--help"}, f"playtest {name}{rest}"
    targets = re.findall(r"(?m)^([a-z]+):", (ROOT / "Makefile").read_text())
    assert set(re.findall(r"(?m)^make ([a-z]+)", code)) <= set(targets)
    ours = r"(?<![\w/.-])(?:benchmarks|tests|examples|godot_hooks|pytest_playtest|docs)/[\w/.-]*"
    assert [path for path in re.findall(ours, code) if not (ROOT / path).exists()] == []
    for script, rest in re.findall(r"(benchmarks/\w+\.py)([^#\n]*)", code):
        source = (ROOT / script).read_text()
        assert [flag for flag in re.findall(r"--[a-z-]+", rest) if flag not in source] == []


def test_data_examples_are_read(tmp_path):
    readers = {"json": json.loads, "yaml": yaml.safe_load, "toml": tomllib.loads}
    for language, read in readers.items():
        assert all(map(read, examples(language).values()))
    for text in examples("ini").values():
        ConfigParser().read_string(text if text.startswith("[") else f"[pytest]\n{text}")
    (plans,) = (text for text in examples("json").values() if '"plans"' in text)
    (tmp_path / "learned.json").write_text(plans)
    (same,) = (text for text in examples("walkthrough").values() if "stuck at" in text)
    places = dict.fromkeys(("root", "game", "output"), tmp_path)
    [plan] = load_plans(Settings(**places, learned=tmp_path / "learned.json"))
    assert text_of(plan.walkthrough).split() == same.split()


def test_python_examples_pass_on_the_example_game(tmp_path):
    """They share one pytest run. One with no test is for a conftest.py, and gets a short test."""
    shown = examples("python")
    for name, code in shown.items():
        folder = tmp_path / name
        folder.mkdir()
        test = code
        if "def test_" not in code:
            (folder / "conftest.py").write_text(code, encoding="utf-8")
            test = "def test_begins(bot):\n    bot.reach('follow_guide')\n"
        (folder / f"test_{name}.py").write_text(test, encoding="utf-8")
    (tmp_path / "pytest.ini").write_text("[pytest]\nplaytest_display = headless\n")
    for name in ("farm.walkthrough", "farm.clips.jsonl"):
        shutil.copy(ROOT / "playthroughs" / name, tmp_path)
    command = [sys.executable, "-m", "pytest", "--strict-markers"]
    command += [f"--playtest-game={ROOT / 'examples/valley'}"]
    command += [f"--playtest-adapter={ROOT / 'playthroughs/adapter.gd'}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    runs = (read_run(file.parent) for file in tmp_path.glob("playtest-runs/*/resumo.json"))
    assert {run.started.name.partition("/")[0] for run in runs} == set(shown)


# Names from the reader's game, such as Quests, are declared when the compiler misses them.
COMPILER = r"""
extends SceneTree

class Catcher extends Logger:
	var messages := []
	func _log_error(_function, _file, _line, code, _rationale, _notify, type, _traces):
		if type == ERROR_TYPE_SCRIPT:
			messages.append(code)

func _init():
	var catcher := Catcher.new()
	OS.add_logger(catcher)
	var unknown := RegEx.create_from_string('(Identifier|find type) "(\\w+)" (not declared|in the)')
	var examples: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://all.json"))
	for name in examples:
		var source: String = examples[name]
		for _round in 30:
			catcher.messages.clear()
			var script := GDScript.new()
			script.source_code = source
			if script.reload() == OK:
				break
			var found := unknown.search(catcher.messages[0])
			if found == null:
				break
			var is_type := found.strings[1] != "Identifier"
			var form := "\nclass %s extends Node3D: pass" if is_type else "\nvar %s"
			source += form % found.strings[2]
		examples[name] = catcher.messages.duplicate()
	print("ANSWER ", JSON.stringify(examples))
	quit()
"""


def test_gdscript_examples_compile(tmp_path):
    scripts = {
        name: text if re.search("(?m)^extends ", text) else f"extends Node\n{text}"
        for name, text in examples("gdscript").items()
    }
    wrong = "extends Node\nfunc stage() -> String:\n\treturn 3\n"
    (tmp_path / "all.json").write_text(json.dumps(scripts | {"wrong": wrong}))
    (tmp_path / "compile.gd").write_text(COMPILER)
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "adapter.gd").write_text("extends Node\n")
    engine = find_engine(None, install=True, say=print).path
    done = subprocess.run(
        [engine, "--headless", "--path", tmp_path, "-s", "compile.gd"],
        env=without_secrets(os.environ) | Profile(tmp_path / "profile").environment(),
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    errors = json.loads(done.stdout.partition("ANSWER ")[2].splitlines()[0])
    assert errors.pop("wrong")
    assert errors == {name: [] for name in scripts}
