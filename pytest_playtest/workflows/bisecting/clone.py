"""A private clone in which any commit of the user's repository can be checked out.

It borrows the user's objects as Git alternates, where Git LFS looks for its files too. What the
user's repository lacks is fetched from its remotes into this one. `git clone` would not do: from a
partial clone it fails or fetches into the source, and it takes submodules from the network.
"""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_playtest.core.git import GitError, ask_git, run_git
from pytest_playtest.engine.cache import remove, short_hash

# The settings that say how to reach the remotes. Others may name places in the user's repository.
_BORROWED = r"^(remote|url|http|credential|protocol|lfs)\.|^core\.sshcommand$"
# These override the user's global settings, so that a checkout is complete and writes only here.
_OVERRIDES = (
    "core.hooksPath=.git/hooks",
    "core.fsmonitor=",
    "core.sparseCheckout=false",
    "core.longPaths=true",
    "submodule.recurse=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "lfs.storage=lfs",
    "filter.lfs.process=git-lfs filter-process",
    "filter.lfs.required=true",
)
_SUBMODULE_MODE = "160000 "


class Clone:
    """A clone, in `folder`, of the repository or submodule that the user has in `original`."""

    def __init__(self, folder: Path, original: Path, sources: Sequence[Path]) -> None:
        """`sources` are the Git directories in which the user may have that repository."""
        self.folder = folder
        self._original = original
        self._sources = sources
        self._stores = [source for source in sources if (source / "objects").is_dir()]
        self._submodules: list[Path] = []

    @classmethod
    def create(cls, folder: Path, original: Path) -> "Clone":
        """Create a clone with nothing checked out."""
        # A worktree has two Git directories, its own and the common one.
        sources = run_git(original, "rev-parse", "--git-dir", "--git-common-dir").splitlines()
        clone = cls(folder, original, [original / source for source in dict.fromkeys(sources)])
        folder.mkdir(mode=0o700)  # The borrowed settings may hold a login.
        clone._init(run_git(original, "rev-parse", "--show-object-format"))
        return clone

    def git(self, *arguments: str | Path) -> str:
        """Run Git in this clone, and return its output."""
        overrides = (word for setting in _OVERRIDES for word in ("-c", setting))
        return run_git(self.folder, *overrides, *arguments, may_fetch=True)

    def check_out(self, commit: str) -> None:
        """Check out a commit, with its LFS files and submodules."""
        while self._submodules:
            remove(self._submodules.pop())
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "-ffdx")  # A failed checkout may have left files behind.
        for name, path, pinned in self._listed_submodules():
            self._check_out_submodule(name, path, pinned)

    def _init(self, object_format: str, *options: str) -> None:
        self.git("init", "--quiet", "--template=", f"--object-format={object_format}", *options)
        own = Path(self.git("rev-parse", "--absolute-git-dir"))
        alternates = own / "objects" / "info" / "alternates"
        if alternates.exists():
            return
        alternates.write_bytes(b"".join(os.fsencode(it / "objects") + b"\n" for it in self._stores))
        for store in self._stores[:1]:
            with (own / "config").open("a", encoding="utf-8", errors="surrogateescape") as config:
                config.writelines(self._borrowed_settings(store))
            if (store / "shallow").exists():
                (own / "shallow").write_bytes((store / "shallow").read_bytes())

    def _borrowed_settings(self, store: Path) -> Iterator[str]:
        """Yield the settings as config file text. `git config` would put a login in arguments."""
        for key, value in self._settings(store / "config", _BORROWED):
            section, _, rest = key.partition(".")
            subsection, _, name = rest.rpartition(".")
            header = f"{section} {_quoted(subsection)}" if subsection else section
            yield f"[{header}]\n\t{name} = {_quoted(value)}\n"

    def _settings(self, file: Path, pattern: str) -> Iterator[tuple[str, str]]:
        query = ("config", "--file", file, "--includes", "--null", "--get-regexp", pattern)
        for entry in filter(None, ask_git(self.folder, *query).split("\0")):
            key, has_value, value = entry.partition("\n")
            yield key, value if has_value else "true"

    def _listed_submodules(self) -> Iterator[tuple[str, str, str]]:
        """Yield the name, path and pinned commit of each submodule of the current commit."""
        paths = self._settings(self.folder / ".gitmodules", r"^submodule\..*\.path$")
        names = {path: key.removeprefix("submodule.").removesuffix(".path") for key, path in paths}
        for entry in self.git("ls-files", "--stage", "-z").split("\0"):
            if entry.startswith(_SUBMODULE_MODE):
                about, _, path = entry.partition("\t")
                yield names.get(path, path), path, about.split()[1]

    def _check_out_submodule(self, name: str, path: str, commit: str) -> None:
        original = self._original / path
        sources = [*(source / "modules" / name for source in self._sources), original / ".git"]
        submodule = Clone(self.folder / path, original, sources)
        if not submodule._stores and original.is_dir() and not any(original.iterdir()):
            return  # The user plays without it, and may have no right to fetch it.
        self._submodules.append(submodule.folder)
        # The Git directory is outside the folder, so what was fetched serves the next commit too.
        git_dir = Path(self.git("rev-parse", "--absolute-git-dir"), f"module-{short_hash(name)}")
        submodule._init(
            self.git("rev-parse", "--show-object-format"), f"--separate-git-dir={git_dir}"
        )
        if not submodule._stores:  # Git takes the remote from .gitmodules.
            self.git("submodule", "--quiet", "init", "--", path)
            self.git("submodule", "--quiet", "sync", "--", path)
        try:
            submodule.git("cat-file", "-e", commit)
        except GitError:
            submodule.git("fetch", "--quiet", "--no-tags", "origin", commit)
        submodule.check_out(commit)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
