"""Keeps the pages' compiled templates between runs, since compiling is slower than rendering."""

from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from pytest_playtest.engine.cache import cache_folder, read_record, write_record


class TemplateCache(jinja2.BytecodeCache):
    """A Jinja bytecode cache in playtest's cache folder, which may be damaged or read-only.

    An entry is named after its template's source, so a change to Jinja's options alone is missed.
    Jinja itself discards an entry that another version of Python compiled.
    """

    def load_bytecode(self, bucket: Bucket) -> None:
        """Fills the bucket with the stored code, if there is any."""
        record = read_record(_file_of(bucket), jinja=jinja2.__version__)
        bucket.bytecode_from_string(bytes.fromhex(record.get("code", "")))

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Stores the bucket's code, if the cache can be written to."""
        record = {"jinja": jinja2.__version__, "code": bucket.bytecode_to_string().hex()}
        with suppress(OSError):
            write_record(_file_of(bucket), record)


def _file_of(bucket: Bucket) -> Path:
    return cache_folder() / "templates" / bucket.checksum
