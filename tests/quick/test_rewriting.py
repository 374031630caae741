"""Calls in a game's scripts are redirected within their line, and nothing else changes."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_playtest.engine.project.gdscript import (
    Assertions,
    FirstArguments,
    Functions,
    Instances,
    Members,
    Methods,
    rewrite,
)

REDIRECTS = (
    Members("p.gd", ("get_ticks_msec",), "Time"),
    Functions("p.gd", ("seed", "randomize")),
    Instances("p.gd", ("Thread",), "made"),
    Methods("p.gd", ("where",), r"viewport\(\)$"),
    Methods("p.gd", ("randomize",), "rng$", is_also_global=True),
    FirstArguments("p.gd", ("open",), r"\w", "file"),
    Assertions("p.gd", ("assert",)),
)


def rewritten(source, file="a.gd", declared=()):
    text = rewrite(source, file, REDIRECTS, declared)
    return re.sub(r", \d{6,}\)", ")", re.sub(r'preload\(\\?".*?p\.gd\\?"\)', "P", text))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 1/Time.get_ticks_msec()", "x = 1/P.get_ticks_msec()"),
        ("f(Time . get_ticks_msec)", "f(P . get_ticks_msec)"),
        ("\tseed(Time.get_ticks_msec())", "\tP.seed(P.get_ticks_msec())"),
        ("x = 1.\nrandomize()", "x = 1.\nP.randomize()"),
        ("var t := Thread.new()", "var t := P.made(Thread.new())"),
        ("Thread.new().where()", "P.on(P.made(Thread.new())).where()"),
        ("where().x", "P.on(self).where().x"),
        ("rng.randomize()", "P.on(rng).randomize()"),
        ("a.b(c.where()).d[1].where()", "P.on(a.b(P.on(c).where()).d[1]).where()"),
        ("a.where().where()", "P.on(P.on(a).where()).where()"),
        ("return(a as B).where()", "return P.on((a as B)).where()"),
        ("x = -$A/%B/C.where()", "x = -P.on($A/%B/C).where()"),
        ('$"../My (node".where()', 'P.on($"../My (node").where()'),
        ("return %Camera.where()", "return P.on(%Camera).where()"),
        ("if a:\n\t%Camera.where()", "if a:\n\tP.on(%Camera).where()"),
        ('"%s" %node.where()', '"%s" %P.on(node).where()'),
        ("a/b.where()", "a/P.on(b).where()"),
        ("(a # note\n\t.b2()\n\t.where())", "(P.on(a # note\n\t.b2())\n\t.where())"),
        ("a2.\\\r\n\twhere()", "P.on(a2).\\\r\n\twhere()"),
        ('F.open(a(1, 2) + "," , b)', 'F.open(P.file(a(1, 2) + ",") , b)'),
        ("F.open(\n\ta.where() # why\n)", "F.open(\n\tP.file(P.on(a).where()) # why\n)"),
        ("if a: assert(b.has(c), d()); e()", 'if a: P.skip_assert(""); e()'),
        ('assert(\n\tnot (seed(1)), ")"\n) # why', 'P.skip_assert("seed()"\n\n) # why'),
        ("año.where()", "P.on(año).where()"),
        (
            "\ufeffextends Thread",
            "\ufeffextends Thread\nvar playtest_self: Object = P.made(self)\n",
        ),
    ],
)
def test_a_call_is_redirected(source, expected):
    assert rewritten(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "# Time.get_ticks_msec()",
        "x = 'seed(1)' + \"it's \\\" seed(1)\"",
        'x = """\n"seed(1)"\n"""',
        "func seed(x):\nsignal randomize()\nfunc where():",
        "plant.seed(1) + my_seed(2) + seed + Game.Time.get_ticks_msec() + InkThread.new()",
        "super.where() + a.where(1)",
        "a.assert(b) + assert_eq(a, b) + a.open() + a.open([b]) + a.open( func(): pass)",
    ],
)
def test_what_only_looks_like_one_is_left(source):
    assert rewritten(source) == source


def test_a_function_of_the_games_own_is_left():
    source = "where() + Util.where() + get_viewport().where()"
    expected = "where() + Util.where() + P.on(get_viewport()).where()"
    assert rewritten(source, declared={"where"}) == expected


def test_only_the_scripts_of_a_scene_change():
    scene = 'text = "seed(1)"\nscript/source = "x = \\"seed(1) \\\\n\\"\n{}seed(1)\n"\n'
    assert rewritten(scene.format(""), "a.tscn") == scene.format("P.")


PARTS = ["seed(", "a", ".", "where()", "Time.get_ticks_msec", "Thread.new()", "(", ")", "[", "]"]
PARTS += ['"', "'", "#", "\\", "\n", "\r\n", " ", "$", "%", "1", "return"]


@settings(derandomize=True, max_examples=300, database=None)
@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
def test_any_text_keeps_its_lines_and_its_words(source):
    lines = rewritten(source).split("\n")
    assert len(lines) == source.count("\n") + 1
    for was, now in zip(source.split("\n"), lines, strict=True):
        letters = iter(now)
        assert all(letter in letters for letter in was.replace("Time", ""))
