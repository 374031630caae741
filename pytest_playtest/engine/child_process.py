"""Starts a program so that neither it nor its descendants can outlive this process."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

_GRACE_SECONDS = 2

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    _EXTENDED_LIMITS, _KILL_ON_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101

    class _Group:
        """A job object, whose processes the system ends when our handle to it closes."""

        id = None
        creation_flags = subprocess.CREATE_NEW_PROCESS_GROUP

        def __init__(self) -> None:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = (wintypes.DWORD * 36)()  # The 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION.
            limits[4] = _KILL_ON_CLOSE
            size = ctypes.sizeof(limits)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size)

        def adopt(self, pid: int) -> None:
            process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            _kernel.CloseHandle(process)

        def terminate(self) -> None:
            _kernel.TerminateJobObject(self._job, 1)

        def kill(self) -> None:
            _kernel.CloseHandle(self._job)

else:
    import resource

    class _Group:
        """A process group led by a shell that ends the group when our pipe to it closes.

        The pipe closes however this process dies. Until the shell is reaped, the group's id cannot
        be reused by another process. As a background group, it gets no Ctrl-C from the terminal.
        """

        creation_flags = 0

        def __init__(self) -> None:
            watch = f"trap '' TERM HUP; read _; kill -TERM 0; sleep {_GRACE_SECONDS}; kill -KILL 0"
            self._leader = subprocess.Popen(
                ["/bin/sh", "-c", watch],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.defpath},
                process_group=0,
            )
            self.id = self._leader.pid

        def adopt(self, pid: int) -> None:
            if sys.platform == "linux":  # Turn off core dumps, which macOS has off by default.
                with suppress(OSError):
                    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))

        def terminate(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.id, signal.SIGTERM)

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.id, signal.SIGKILL)
            self._leader.communicate()


class ChildProcess:
    """A running program and its descendants. Both of its output streams go to `output`."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        *,
        output: int | IO[bytes],
        cwd: Path | None = None,
    ) -> None:
        self._group = _Group()
        self._stopped = False
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=environment,
                cwd=cwd,
                process_group=self._group.id,
                creationflags=self._group.creation_flags,
            )
        except BaseException:
            self._group.kill()
            raise
        self.pid = self.process.pid
        self._group.adopt(self.pid)
        # Popen.wait polls when it is given a time limit, and notices an exit up to 50 ms late.
        self._reaper = threading.Thread(target=self.process.wait, daemon=True)
        self._reaper.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def ends_within(self, seconds: float) -> bool:
        """Wait at most this long, and return whether the program has ended. It is thread-safe."""
        self._reaper.join(min(seconds, threading.TIMEOUT_MAX))
        return self.process.returncode is not None

    def wait(self, seconds: float) -> int | None:
        """Return the exit status (minus the signal's number if killed), or None after `seconds`.

        When a status is returned, the program's descendants have been stopped too.
        """
        if not self.ends_within(seconds):
            return None
        self.stop()
        return self.process.returncode

    def stop(self) -> None:
        """Ask the whole group to end, and then kill it. A second call does nothing."""
        if self._stopped:
            return
        self._stopped = True
        try:
            self._group.terminate()
            self.ends_within(_GRACE_SECONDS)
        finally:
            self._group.kill()
            self.process.kill()  # The program may have left the group.
            # While Python exits, the reaper thread is frozen, so a wait with no limit would hang.
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_GRACE_SECONDS)
