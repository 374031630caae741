"""Finds where this package was installed from, so that a CI job can install the same version.

The job never installs it by name: it is on no package index, so anyone could publish that name.
"""

import ipaddress
import json
import re
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from pytest_playtest.core.git import GitError, ask_git, run_git

_LOCAL = "exists only on this machine or its network"
_LOGIN = "needs a login, which is not written into the workflow"
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):/?(.*)")


@dataclass(frozen=True)
class Origin:
    """An argument for `pip install`, and the reason why it would fail in CI, if there is one."""

    requirement: str
    obstacle: str = ""


def own_origin(repository: Path) -> Origin:
    """Return the origin of this package, for a job that runs at the top of `repository`."""
    record = distribution("pytest-playtest").read_text("direct_url.json")
    try:
        return origin_in(json.loads(record or ""), repository)
    except GitError as error:
        return Origin("", f"could not be looked up. {error}")
    except (ValueError, KeyError):
        return Origin("", "was not recorded by the installer")


def origin_in(record: dict[str, Any], repository: Path) -> Origin:
    """Return the origin that an installer has recorded in direct_url.json."""
    url, inner = record["url"], record.get("subdirectory")
    if vcs := record.get("vcs_info"):
        return _remote(f"{vcs['vcs']}+", url, f"@{vcs['commit_id']}", subdirectory=inner)
    if url.startswith("file:"):
        path = Path(url2pathname(urlsplit(url).path))
        if "dir_info" in record and (path / ".git").exists():
            return _checkout(path)
        if path.resolve().is_relative_to(repository):
            name = path.resolve().relative_to(repository).as_posix()
            is_added = (repository / ".git").exists() and run_git(
                repository, "ls-files", "--", name
            )
            return Origin(f"./{name}", "" if is_added else "is not committed")
    sha256 = record.get("archive_info", {}).get("hashes", {}).get("sha256")
    return _remote("", url, "", sha256=sha256, subdirectory=inner)


def _checkout(folder: Path) -> Origin:
    commit = run_git(folder, "rev-list", "--ignore-missing", "-1", "HEAD")
    if not commit:
        return _remote("", folder.as_uri(), "")
    remote = ask_git(folder, "config", "remote.origin.url")
    if scp := _SCP_STYLE.fullmatch(remote):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    is_pushed = ask_git(folder, "branch", "--remotes", "--contains", commit, "--list", "origin/*")
    return _remote(
        "git+", remote if is_pushed and "://" in remote else folder.as_uri(), f"@{commit}"
    )


def _remote(kind: str, url: str, pin: str, **fragment: str | None) -> Origin:
    parts = urlsplit(url)
    # The user, the password and the query are dropped, since any of them may be a token.
    host = parts.netloc.rpartition("@")[2]
    user = "git@" if parts.scheme == "ssh" and parts.username == "git" else ""
    address = quote(f"{parts.scheme}://{user}{host}{parts.path}", safe="%/:@+[]")
    extras = "&".join(f"{name}={quote(value)}" for name, value in fragment.items() if value)
    requirement = f"{kind}{address}{pin}{'#' if extras else ''}{extras}"
    if _is_local(parts.hostname or ""):
        return Origin(requirement, _LOCAL)
    needs_login = parts.scheme == "ssh" or host != parts.netloc or parts.query
    return Origin(requirement, _LOGIN if needs_login else "")


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan", ".internal", ".localhost"))
