import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_runs import red_run, written

from pytest_playtest.core.errors import SetupError
from pytest_playtest.report import Comparison, read_run


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return (red_run(tmp_path_factory.mktemp("run")).folder / "eventos.jsonl").read_bytes()


def read(folder, content):
    (folder / "eventos.jsonl").write_bytes(content)
    return read_run(folder)


@pytest.mark.parametrize(
    "resave",
    [
        lambda log: b"\xef\xbb\xbf" + log,
        lambda log: log.replace(b"\n", b"\r\n"),
        lambda log: log.replace(b"\n", b"\n\n"),
        lambda log: log.rstrip(),
        lambda log: log + b'{"kind":"decision","choice":"\xc3',
        lambda log: log + b'{"kind":"from_a_later_release","elapsed":1}\n',
        lambda log: log.replace(b'{"kind"', b'{"later":[1],"kind"'),
    ],
    ids=["bom", "crlf", "blank lines", "no last newline", "torn", "new kind", "new key"],
)
def test_harmless_differences_change_no_report(tmp_path, clean, resave):
    assert written(read(tmp_path, resave(clean)), tmp_path) == written(
        read(tmp_path, clean), tmp_path
    )


def test_a_log_with_no_closing_line_is_unfinished(tmp_path, clean):
    summary = read(tmp_path, clean[:-30]).summary()
    assert (summary.stop, summary.passed, summary.decisions) == ("running", False, 5)


def test_unknown_stop_and_category_still_give_a_verdict(tmp_path, clean):
    later = clean.replace(b"blocked_step", b"eclipse").replace(b"story blocked", b"astral")
    report = written(read(tmp_path, later), tmp_path)["relatorio.md"]
    assert b"**Failed.** The run ended (eclipse)." in report


def test_damaged_lines_are_counted_in_the_report(tmp_path, clean):
    first, rest = clean.split(b"\n", 1)
    damage = [b"\0\xff", b"[1]", b"[" * 9999, b'{"kind":"decision"}', b"x" * 17 * 2**20]
    record = read(tmp_path, b"\n".join([first, *damage, rest]))
    assert record.summary().decisions == 5
    assert b"5 lines of eventos.jsonl could not" in written(record, tmp_path)["relatorio.md"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"kind":"begin","format":2}\n', "format 2.*up to format 1.*Upgrade"),
        (b"", "opening line"),
        (b'{"kind":"stage","stage":"a"}\n', "opening line"),
        ("{}".encode("utf-16"), "UTF-16"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, content, message):
    with pytest.raises(SetupError, match=message):
        read(tmp_path, content)


def test_a_wrong_folder_gets_the_right_one_suggested(tmp_path):
    with pytest.raises(SetupError, match="There is no folder"):
        read_run(tmp_path / "run")
    red_run(tmp_path / "run")
    with pytest.raises(SetupError, match=r"one of the runs in it, such as .*run"):
        read_run(tmp_path)
    assert read_run(tmp_path / "run" / "eventos.jsonl").summary().seed == 3


numbers = st.floats() | st.integers() | st.sampled_from([1e308, -1e308, 5e-324, 10**400])
values = st.recursive(
    st.none() | st.booleans() | numbers | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def mutate(value, draw):
    if isinstance(value, dict | list) and value and draw(st.integers(0, 9)):
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value[key] = mutate(value[key], draw)
        return value
    return draw(numbers | values if isinstance(value, int | float) else values)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_any_damage_after_the_opening_line_still_gives_reports(tmp_path_factory, clean, data):
    first, *lines = clean.splitlines()
    lines = [json.dumps(mutate(json.loads(line), data.draw)).encode() for line in lines]
    log = b"\n".join(data.draw(st.permutations(lines)))
    cut = data.draw(st.integers(0, len(log)))
    folder = tmp_path_factory.mktemp("fuzz")
    record = read(folder, first + b"\n" + log[:cut] + data.draw(st.binary()) + log[cut:])
    assert json.loads(written(record, folder)["resumo.json"])["seed"] == 3
    assert not Comparison(record, record).changed
