"""Our commands run in any order, and are cut off anywhere, among a user's files."""

import random
import shutil
import tempfile
from contextlib import chdir, nullcontext, suppress
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from interrupting import full_disk, interrupted

from pytest_playtest.assist import learned
from pytest_playtest.cli import main
from pytest_playtest.core.errors import SetupError
from pytest_playtest.model.steps import Target
from pytest_playtest.walkthroughs import files

PROJECT = b'config_version=5\r\n[application]\r\nrun/main_scene="res://main.tscn"\r\n'
STORY = b"\xef\xbb\xbfplaytest walkthrough 1\r\nuse Door\r\nmilestone in\r\n"
NAMES = ("story", "shrunk", "act 1", "act-1")
ENDINGS = (".walkthrough", ".clips.jsonl", ".md")
TEMPTING = (
    *(f"playthroughs/{name}{ending}" for name in NAMES for ending in ENDINGS),
    *(f"playthroughs/test_{name}.py" for name in ("story", "shrunk", "act_1", "first")),
    *("playthroughs/adapter.gd", "playthroughs/.gdignore", "playthroughs/.gitignore"),
    *("addons/playtest/plugin.gd", ".github/workflows/playtest.yml", "demo/valley/project.godot"),
    *(f"playtest-runs/run/{it}" for it in ("notes.md", "rota_1 b.png", "found/a.md", "perfil/a")),
    *("playtest-runs/.gdignore", "cache/trash/letter", "cache/games/pong/main.gd"),
)
# The files in which some lines are ours.
SHARED = {"project.godot": PROJECT, ".gitignore": b".godot/\r\n", "door.walkthrough": STORY}
COMMANDS = (
    *("record", "shrink") * 3,
    *("init", "init --editor", "demo demo", "prune --keep=0", "prune --cache", "heal"),
    *("report playtest-runs/run", "promote playtest-runs/run"),
)


class Project:
    """A game's folder, with what each file of its user's must hold."""

    def __init__(self, folder, runs, dice):
        self.folder, self.runs, self.dice = folder, runs, dice
        self.mine = {}
        for name, content in SHARED.items():
            self.write(folder / name, content)
        self.followed = files.load(folder / "door.walkthrough").steps

    def write(self, file, content):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        self.mine[file] = content

    def let_the_user_work(self):
        """Make a file, edit one that a command has written, and add a line to a shared one."""
        written = sorted(self.folder.glob("playthroughs/[ast]*"))
        for file in (
            self.folder / self.dice.choice(TEMPTING),
            self.folder / self.dice.choice(list(SHARED)),
            *self.dice.sample(written, min(len(written), 1)),
        ):
            first, end, rest = (file.read_bytes() if file.exists() else b"").partition(b"\n")
            self.write(file, first + end + b"# mine %d\r\n" % self.dice.randrange(999) + rest)

    def add_what_we_may_delete(self):
        run = self.folder / "playtest-runs/run"
        shutil.copytree(self.runs.green, run, dirs_exist_ok=True)
        plan = learned.LearnedPlan(
            wanted="end", stage="start", steps=[learned.PlanStep(do="use:Lever")]
        )
        learned.save(run / learned.PLANS_FILE, [plan])
        (self.folder / "cache/games/game-0123456789/4.6.3").mkdir(parents=True, exist_ok=True)

    def run(self, command):
        """Returns the files that the user has let it replace."""
        words, replaceable = command.split(), set()
        if command == "heal":
            door = self.followed[0]
            healed = {door.line: door.but(target=Target(name="Gate"))}
            with suppress(SetupError, KeyboardInterrupt):
                files.rewrite(self.folder / "door.walkthrough", self.followed, healed)
            return replaceable
        if command in ("record", "shrink"):
            words += [f"--from={self.runs.green}" if command == "record" else str(self.runs.red)]
            words.append("--adapter=none")
            if name := self.dice.choice((*NAMES, None)):
                words.append(f"--name={name}")
            if name and self.dice.random() < 0.4:
                words.append("--force")
                names = [name + it for it in ENDINGS[: 2 + (command == "shrink")]]
                names.append(f"test_{name.replace(' ', '_').replace('-', '_')}.py")
                replaceable = {self.folder / "playthroughs" / it for it in names}
        # Only pruning has a cache of its own, since a first play needs the engine.
        cache = {"PLAYTEST_CACHE": str(self.folder / "cache")} if words[0] == "prune" else {}
        with patch.dict("os.environ", cache):
            result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert "No such option" not in result.output
        return replaceable

    def check(self, command, replaceable):
        now = {file: file.read_bytes() if file.exists() else None for file in self.mine}
        changed = {file for file in now if now[file] != self.mine[file]}
        if changed & replaceable:
            assert changed == replaceable & now.keys(), "they are replaced together or not at all"
            self.mine = {file: it for file, it in self.mine.items() if file not in changed}
            return
        for file in changed:
            before = self.mine[file]
            allowed = {
                (".gitignore", "init"): before + b".env\r\n",
                ("door.walkthrough", "heal"): before.replace(b"Door", b"Gate"),
                ("project.godot", "init"): before + b"\r\n[editor_plugins]\r\n\r\n"
                b'enabled=PackedStringArray("res://addons/playtest/plugin.cfg")\r\n',
            }
            name = file.relative_to(self.folder).as_posix()
            assert now[file] == allowed.get((name, command.split()[0]), before), (command, name)
            self.mine[file] = now[file]


@settings(
    max_examples=8,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(seed=st.integers())
def test_no_file_of_the_users_changes(runs, plays, seed):
    dice = random.Random(seed)
    with tempfile.TemporaryDirectory() as name, chdir(name):
        project = Project(Path.cwd(), runs, dice)
        for command in dice.sample(COMMANDS, len(COMMANDS)):
            project.add_what_we_may_delete()
            project.let_the_user_work()
            error = dice.choice([None, full_disk, KeyboardInterrupt])
            number = dice.randrange(dice.choice([3, 10, 30]))
            afterwards = error is KeyboardInterrupt and dice.random() < 0.5
            interruption = interrupted(project.folder, number, error, afterwards=afterwards)
            with interruption if error else nullcontext():
                replaceable = project.run(command)
            project.check(command, replaceable)
