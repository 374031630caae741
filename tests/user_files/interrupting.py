"""Makes one file-system operation fail, as Ctrl-C or a full disk would."""

import io
import itertools
import os
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

OPERATIONS = [(io, "open")] + [
    (os, name) for name in ("replace", "rename", "unlink", "rmdir", "mkdir", "chmod")
]


def full_disk():
    return OSError(28, "No space left on device")


@contextmanager
def interrupted(folder, number, error, *, afterwards):
    """Raise `error()` just before, or just after, the change under `folder` with this number."""
    count, outcome = itertools.count(), SimpleNamespace(happened=False)

    def watched(operation):
        def operate(path, *arguments, **options):
            mode = options.get("mode", arguments[0] if arguments else "r")
            is_reading = operation.__name__ == "open" and "r" in mode
            is_inside = str(path).startswith(str(folder)) or options.get("dir_fd")
            if is_reading or not is_inside or next(count) != number:
                return operation(path, *arguments, **options)
            outcome.happened = True
            if afterwards and (file := operation(path, *arguments, **options)):
                file.close()
            raise error()

        return operate

    with ExitStack() as stack:
        for module, name in OPERATIONS:
            stack.enter_context(patch.object(module, name, watched(getattr(module, name))))
        yield outcome
