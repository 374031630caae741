"""`make wine`: sets up Windows' Python in build/wine, and runs the tests that concern Windows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from relay import serving

from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.install import debian
from pytest_playtest.engine.install.finder import find_engine

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / "wine"
PYTHON = WORK / "python"
TESTS = (
    "tests/wine/on_windows.py",
    "tests/engine/test_wire.py",
    "tests/session/test_shell_session.py",
    "tests/quick",
)
UNSET = ("PYTHONPATH", "VIRTUAL_ENV", "DISPLAY", "WAYLAND_DISPLAY")
ENVIRONMENT = {k: v for k, v in without_secrets(os.environ).items() if k not in UNSET} | {
    "WINEPREFIX": str(WORK / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",  # Else Wine offers to download them.
    "LC_ALL": "C.UTF-8",
}


def run(*command, cwd=ROOT):
    subprocess.run(command, cwd=cwd, env=ENVIRONMENT, check=True)


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


def install_python():
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    run("wine", "reg", "add", r"HKCU\Software\Wine", "/v", "Version", "/d", "win10", "/f")
    for_windows = ("--platform", "win-64", "-c", "conda-forge")
    run("micromamba", "create", "-qy", "-p", PYTHON, *for_windows, "python=3.12")
    version = subprocess.check_output(["wine", "--version"], env=ENVIRONMENT, text=True)
    if int(re.search(r"\d+", version)[0]) < 9:
        fill_the_gaps_of_wine_8()
    (WORK / "ready").touch()


def fill_the_gaps_of_wine_8():
    (PYTHON / "DLLs/_wmi.pyd").unlink()
    (PYTHON / "Lib/sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
    # Extensions written in Rust need this library, which a later Debian's Wine has.
    apt = WORK / "apt"
    apt.mkdir()
    run("apt-get", "-qq", *debian.private_apt(apt, "trixie"), "download", "libwine", cwd=apt)
    run("dpkg-deb", "--extract", *apt.glob("libwine*.deb"), apt / "files")
    shutil.copy(next(apt.glob("files/**/x86_64-windows/bcryptprimitives.dll")), PYTHON)
    shutil.rmtree(apt)


def install_the_package():
    for_windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.12")
    target = ("--target", PYTHON / "Lib/site-packages", "--reinstall-package", "pytest-playtest")
    run(os.environ["UV"], "pip", "install", "--quiet", *for_windows, *target, ROOT, "hypothesis")


def main():
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"This needs {' and '.join(missing)}. Debian's packages are wine and wine64.")
    if not (WORK / "ready").exists():
        install_python()
    install_the_package()
    python, launcher = PYTHON / "python.exe", WORK / "godot.bat"
    launcher.write_text(f'@"{on_drive_z(python)}" "{on_drive_z(HERE / "relay.py")}" %*\r\n')
    temporary = WORK / "temporary"
    with serving(find_engine(None, install=True, say=print).path) as address:
        variables = {
            "GODOT": on_drive_z(launcher),
            "PLAYTEST_CACHE": on_drive_z(WORK / "cache"),
            "WINE_RELAY": address,
        }
        command = ["wine", python, "-P", "-m", "pytest", f"--basetemp={on_drive_z(temporary)}"]
        # Windows' Python cannot start on every kind of stream that Wine may be given.
        with subprocess.Popen(
            [*command, "-q", *(sys.argv[1:] or TESTS)],
            cwd=ROOT,
            env=ENVIRONMENT | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as tests:
            shutil.copyfileobj(tests.stdout, sys.stdout.buffer)
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main())
