"""Lifts Windows' limit of 260 characters on a path, for this process alone."""

import sys

_FIRST_BUILD = 15063  # Windows 10, version 1703, is the first with the flag.
_FLAGS_OFFSET, _IS_LONG_PATH_AWARE = 3, 0x80


def allow_long_paths() -> None:
    """Set the process flag that Windows sets at start-up where long paths are enabled.

    Go's runtime does the same. The alternative, a prefix on each path, would reach Godot too.
    """
    if sys.platform == "win32" and sys.getwindowsversion().build >= _FIRST_BUILD:
        import ctypes

        process_block = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
        process_block.restype = ctypes.c_void_p
        flags = ctypes.c_ubyte.from_address(process_block() + _FLAGS_OFFSET)
        flags.value |= _IS_LONG_PATH_AWARE
