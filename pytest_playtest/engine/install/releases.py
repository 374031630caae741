"""Which release of Godot a project asks for."""

from dataclasses import dataclass

from pytest_playtest.engine.project.project import Project

Series = tuple[int, int]

OLDEST: Series = (4, 5)

# A project names only its series. One that is not listed gets that series' first release.
_LAST_PATCH = {(4, 5): "4.5.2", (4, 6): "4.6.3", (4, 7): "4.7.2"}


@dataclass(frozen=True)
class Release:
    """An official build. The default is for a project that declares none."""

    version: str = _LAST_PATCH[4, 6]
    dotnet: bool = False

    def __str__(self) -> str:
        return f"{self.version} .NET" if self.dotnet else self.version


def series_of(version: str) -> Series:
    """The major and minor number of a version such as "4.6.3"."""
    major, minor, *_ = version.split(".")
    return int(major), int(minor)


def release_for(project: Project | None) -> Release:
    """What to install for a project."""
    if project is None:
        return Release()
    series = max(project.series or series_of(Release().version), OLDEST)
    return Release(_LAST_PATCH.get(series, "{}.{}".format(*series)), project.uses_csharp)
