"""The check `looks like`, which compares the settled screen with a kept picture."""

import io
import math
from itertools import count
from pathlib import Path
from typing import Literal

from PIL import Image, ImageChops, ImageDraw

from pytest_playtest.agent.actions import waiting
from pytest_playtest.core.decisions import Decision
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Pictured
from pytest_playtest.core.failure import Category, Failure, Line, Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.user_files import write_files, write_missing
from pytest_playtest.model.steps import Check, CheckKind, PictureOptions, Step
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.run.playback.recorded_steps import RULE

FOLDER = "kept_pictures"

_KIND = "looks different"
_SECONDS = 10
# Drivers round colours differently, so a pixel differs only by more than this, out of 255.
_ROUNDING = 16
_UPDATE = "--playtest-update-pictures"
_LOOSEN = 'leave that part out with "without", or give a "tolerance"'


def compare_pictures(step: Step, file: Path, loop: Loop) -> Objective[Failure | None]:
    """Runs a step's `looks like` checks. `file` is the walkthrough or test that has the step."""
    loop.look_closely()
    for check in (it for it in step.checks if it.sign is CheckKind.LOOKS):
        kept = file.parent / FOLDER / f"{check.name}.png"
        if failure := (yield from _compare(check, kept, step.within or _SECONDS, loop)):
            return failure
    return None


def differing_pixels(one: Image.Image, other: Image.Image) -> Image.Image:
    """Returns a mask of where two RGBA pictures differ. Transparent pixels are ignored."""
    if one.size != other.size:
        return Image.new("L", other.size, 255)
    red, green, blue, _ = ImageChops.difference(one, other).split()
    most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    compared = ImageChops.darker(one.getchannel("A"), other.getchannel("A"))
    differs = most.point(lambda it: 255 * (it > _ROUNDING))
    return ImageChops.darker(differs, compared.point(lambda it: 255 * (it == 255)))


def _compare(check: Check, file: Path, seconds: float, loop: Loop) -> Objective[Failure | None]:
    options, updates = check.value, loop.settings.update_pictures
    if why := loop.session.launched.display.why_no_pictures:
        raise SetupError(
            f'"looks like {check.name}" needs a screen, and this run has none. {why} Play it with '
            "--playtest-display virtual, or window."
        )
    kept = _read(file, is_optional=updates)

    def is_like(one: Image.Image | None) -> bool:
        return one is not None and _percent(differing_pixels(one, now)) <= options.tolerance

    before = None
    for left in range(math.ceil(seconds), -1, -1):
        if loop.session.has_ended:
            cause = ("cause", f'the game ended before it could look like "{check.name}"')
            return Failure.of(Stop.BLOCKED, Category.STORY, _KIND, cause)
        now, unknown = _screen(options, loop)
        is_settled = is_like(before)
        if not left or (is_settled and not unknown and (updates or is_like(kept))):
            break
        before = now
        yield from _wait_a_second(loop)
    if unknown:
        raise SetupError(
            f'"looks like {check.name}" cannot leave out {unknown[0]}: no node of that name is, or '
            f"contains, a Control or a 2D sprite. Fix the name, or erase that part of {file}."
        )
    if is_like(kept):
        return None
    if kept is not None and not updates:
        return _failure(check, kept, now, loop).adding(
            ("moving", f"the screen had not settled after {seconds:g} s" * (not is_settled)),
            ("cure", f"if the change is intended, run with {_UPDATE}; otherwise {_LOOSEN}"),
        )
    if before and not is_settled:
        highlighted = _highlighted(now, differing_pixels(before, now))
        moving = _save_screenshot("difference", highlighted, loop)
        raise SetupError(
            f"{file} was not written, since the screen did not settle in {seconds:g} s. {moving} "
            f"shows in red what still moved: {_LOOSEN}."
        )
    _write_picture(now, file, loop)
    return None


def _wait_a_second(loop: Loop) -> Objective[None]:
    """Waits a whole second. That may take several waits, since a change of screen ends one."""
    until = loop.now.frame + FPS
    while (frames := until - loop.now.frame) > 0 and not loop.session.has_ended:
        action = waiting((frames + 0.5) / FPS)
        yield Decision(action=action, rationale="the screen has yet to settle", rule=RULE)


def _read(file: Path, *, is_optional: bool) -> Image.Image | None:
    try:
        with Image.open(file, formats=["PNG"]) as picture:
            kept = picture.convert("RGBA")
        if kept.getchannel("A").histogram()[255]:
            return kept
        problem = "is all transparent"
    except FileNotFoundError:
        problem = "is missing"
    except (OSError, SyntaxError, Image.DecompressionBombError):
        problem = "cannot be read as a PNG, and may be only a Git LFS pointer"
    if is_optional:
        return None
    raise SetupError(
        f"The kept picture {file} {problem}. To write it, run the test with {_UPDATE}. Then look "
        "at it, and commit it."
    )


def _screen(options: PictureOptions, loop: Loop) -> tuple[Image.Image, list[str]]:
    """Returns a screenshot with the ignored nodes erased, and the names that were not found."""
    with scratch_folder() as folder:
        rectangles = loop.session.take_picture(file := folder / "screen.png", options.without)
        if not file.is_file():
            raise SetupError("The game gave no picture of its screen. See godot.log in the run.")
        with Image.open(file) as picture:
            screen = picture.convert("RGB").convert("RGBA")
    for sides in (it for each in rectangles.values() for it in each):
        across = sorted(round(it * screen.width) for it in sides[::2])
        down = sorted(round(it * screen.height) for it in sides[1::2])
        screen.paste((0, 0, 0, 0), (across[0], down[0], across[1], down[1]))
    if screen.getbbox() is None:
        raise SetupError(f"Without {', '.join(rectangles)}, no screen is left. Name smaller nodes.")
    return screen, [name for name, found in rectangles.items() if not found]


def _write_picture(picture: Image.Image, file: Path, loop: Loop) -> None:
    picture.save(content := io.BytesIO(), "PNG")
    write_files({file: content.getvalue()}, force=True)
    # The folder may lie in the game, and Godot would import its pictures.
    write_missing({file.with_name(".gdignore"): ""})
    loop.log.note("finding", f"Wrote the picture {file}. Look at it, and commit it.")


def _failure(check: Check, kept: Image.Image, now: Image.Image, loop: Loop) -> Failure:
    mask = differing_pixels(kept, now)
    if kept.size == now.size:
        left, top, right, bottom = mask.getbbox() or (0, 0, 0, 0)
        how = f"in {_percent(mask):.2g}% of its pixels, from ({left}, {top}) to ({right}, {bottom})"
    else:
        how = "in size: it is {} by {}, and not {} by {}".format(*now.size, *kept.size)
    lines: tuple[Line, ...] = (
        ("cause", f'the screen differs from the picture "{check.name}" {how}'),
        ("kept", str(_save_screenshot("kept", kept, loop))),
        ("present", str(_save_screenshot("present", now, loop))),
        ("differs", str(_save_screenshot("difference", _highlighted(now, mask), loop))),
    )
    return Failure.of(Stop.BLOCKED, Category.STORY, _KIND, *lines, subject=check.name)


def _percent(mask: Image.Image) -> float:
    return 100 * mask.histogram()[255] / (mask.width * mask.height)


def _highlighted(picture: Image.Image, mask: Image.Image) -> Image.Image:
    """Returns a pale copy of a picture, with the mask's pixels in red and a frame round them."""
    pale = picture.convert("L").point(lambda it: 170 + it // 3).convert("RGB")
    pale.paste((255, 0, 0), mask=mask)
    left, top, right, bottom = mask.getbbox() or (0, 0, 0, 0)
    ImageDraw.Draw(pale).rectangle((left - 10, top - 10, right + 10, bottom + 10), outline="red")
    return pale


def _save_screenshot(
    why: Literal["kept", "present", "difference"], picture: Image.Image, loop: Loop
) -> Path:
    """Saves a picture among the run's screenshots, and returns its path."""
    files = (loop.log.folder / f"quadro_{int(loop.log.elapsed):04}_{n}.jpg" for n in count(2))
    file = next(it for it in files if not it.exists())
    picture.convert("RGB").save(content := io.BytesIO(), "JPEG", quality=92, subsampling=0)
    write_files({file: content.getvalue()})
    loop.log.write(Pictured(file=file.name, why=why))
    return file
