"""Prepares a game's copy for the stand-ins of the engine's clock, random numbers and screen."""

from typing import Any

from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.project.gdscript import Functions, Instances, Members, Methods, Redirect
from pytest_playtest.engine.project.private_copy import PlayableCopy

_CLOCK, _RANDOM = "stand_ins/calls/clock.gd", "stand_ins/calls/random.gd"
_POINTER, _IMAGE = "stand_ins/calls/pointer.gd", "stand_ins/calls/screen_image.gd"

_FROM_THE_SYSTEM = (
    *("unix_time", "time_zone", "datetime_dict", "date_dict", "time_dict"),
    *("datetime_string", "date_string", "time_string"),
)
_TIMES = ("get_ticks_msec", "get_ticks_usec", *(f"get_{it}_from_system" for it in _FROM_THE_SYSTEM))
_MIXER_TIMES = ("get_time_since_last_mix", "get_time_to_next_mix", "get_output_latency")
_POSITIONS = ("get_mouse_position", "get_global_mouse_position", "get_local_mouse_position")
_MODES = ("mouse_mode", "get_mouse_mode", "set_mouse_mode")
_SERVER_MOUSE = ("mouse_get_mode", "mouse_set_mode", "mouse_get_position")
_GENERATOR = "RandomNumberGenerator"
_VIEWPORT = r"(viewport|window|root)(\(\))?$|^(Input|DisplayServer)$"

POINTER_CALLS = (*_POSITIONS, *_MODES, *_SERVER_MOUSE, "warp_mouse")
"""Without stand-ins, a game that makes one of these calls needs a screen with a pointer."""
CLOCK_SIGN = rf"\bTime\.(?:{'|'.join(_TIMES)})"
DICE_SIGN = rf"{_GENERATOR}\.new|\brandomize\("
"""Patterns for the lines that make a game unrepeatable when no stand-in serves them."""

_CLOCKS = (
    Members(_CLOCK, _TIMES, "Time"),
    Members(_CLOCK, ("delay_msec", "delay_usec"), "OS"),
    Members(_CLOCK, ("get_frames_per_second", "get_frames_drawn"), "Engine"),
    Members(_CLOCK, _MIXER_TIMES, "AudioServer"),
    Instances(_CLOCK, ("Thread",), "note_thread"),
)
_SEED = Functions(_RANDOM, ("seed",))
_RANDOM_AND_SCREEN = (
    Functions(_RANDOM, ("randomize",)),
    Instances(_RANDOM, (_GENERATOR,), "seeded"),
    Methods(
        _RANDOM,
        ("randomize",),
        r"(rng|rand\w*|generator)$",
        is_also_global=True,
        of_class=_GENERATOR,
    ),
    Members(_POINTER, _MODES, "Input"),
    Members(_POINTER, _SERVER_MOUSE, "DisplayServer"),
    Methods(_POINTER, _POSITIONS, _VIEWPORT),
    Methods(_POINTER, ("warp_mouse",), _VIEWPORT, has_arguments=True),
    Methods(_IMAGE, ("get_image",), r"(tex|texture)(\(\))?$"),
)

# The stand-ins for these are slow, so the hooks start them only for a game that mentions them.
_COSTLY = ("get_playback_position", "is_on_screen", "frame_pre_draw")
# The engine reads this before any script runs, and rounds it up to one thread.
_ONE_BACKGROUND_THREAD = {"threading/worker_pool/low_priority_thread_ratio": "0.0"}


def redirects(settings: Settings) -> list[Redirect]:
    """Return the redirects that send the game's calls to stand-ins."""
    if not settings.stand_ins:
        return []
    clocks = () if settings.real_clock else _CLOCKS
    return [*clocks, *_RANDOM_AND_SCREEN, *(() if settings.old_dice else (_SEED,))]


def prepare(copy: PlayableCopy, settings: Settings) -> dict[str, Any]:
    """Change the copy's settings as the stand-ins need, and return their part of the config."""
    config: dict[str, Any] = {"stand_ins": settings.stand_ins, "old_dice": settings.old_dice}
    if not settings.stand_ins:
        return config
    # With only one background thread, a long task of the game's own would block its loads.
    holds_loads = copy.mentions("load_threaded_request") and not copy.mentions("WorkerThreadPool")
    if holds_loads:
        copy.override(_ONE_BACKGROUND_THREAD)
    return config | {"mentions": list(filter(copy.mentions, _COSTLY)), "holds_loads": holds_loads}
