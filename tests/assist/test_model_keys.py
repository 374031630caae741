"""Keys are found however they are written, and a bad set-up is refused at once."""

import os

import pytest
from model_servers import KEYS, leaks
from paper_riddle import Run, wise

from pytest_playtest.assist.access import check_keys
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.core.settings import Settings

KEY = KEYS["OPENAI_API_KEY"]


def refusal(root, **options):
    with pytest.raises(SetupError) as caught:
        check_keys(Settings(root=root, game=root, output=root, **options))
    assert not leaks(str(caught.getrepr(showlocals=True, funcargs=True, truncate_locals=False)))
    return str(caught.value)


@pytest.mark.parametrize(
    ("form", "encoding"),
    [
        ("OPENAI_API_KEY={}", "utf-8"),
        ('export OPENAI_API_KEY="{}"  \r\n', "utf-8-sig"),
        ("OPENAI_API_KEY = '{} ' # ours\r\n", "utf-16"),
        ("# chave do João\nnot a line\n\n  OPENAI_API_KEY={} \t\n", "cp1252"),
    ],
)
def test_a_key_in_dotenv(servers, tmp_path, monkeypatch, form, encoding):
    monkeypatch.delenv("OPENAI_API_KEY")
    (tmp_path / ".env").write_bytes(form.format(KEY).encode(encoding))
    servers["gpt"].answer = wise("gpt")
    with Run(tmp_path, assist=["gpt"]) as run:
        assert run.play()
    assert servers["gpt"].requests[0].authorization == f"Bearer {KEY}"
    assert "OPENAI_API_KEY" not in os.environ


def test_the_environment_wins_and_is_trimmed(servers, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f'"{KEY}"\r\n')
    (tmp_path / ".env").write_text("OPENAI_API_KEY=stale")
    with Run(tmp_path, assist=["gpt"]) as run:
        run.play()
    assert servers["gpt"].requests[0].authorization == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("options", "name"),
    [({"assist": ["gpt"]}, "OPENAI_API_KEY"), ({"mode": "jev"}, "TYPESAFE_API_KEY")],
)
def test_a_level_without_its_key(no_keys, tmp_path, options, name):
    (tmp_path / ".env").mkdir()
    assert f"needs {name}" in refusal(tmp_path, **options)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("OPENAI_API_KEY", "{} x", "has a space"),
        ("OPENAI_API_KEY", "“{}”", "non-ASCII"),
        ("OPENAI_BASE_URL", "localhost:8080/?key={}", "must be an address"),
        ("TYPESAFE_BASE_URL", "http://127.0.0.1:port", "must be an address"),
        ("OPENAI_TEXT_MODEL", "my-model", "--playtest-price"),
        ("TYPESAFE_DEFAULT_MODEL", "jev-99", 'No price is known for "jev-99"'),
        ("PLAYTEST_CALL_SECONDS", "nan", "must be seconds"),
    ],
)
def test_a_bad_variable(servers, tmp_path, monkeypatch, name, value, words):
    monkeypatch.setenv(name, value.format(KEY))
    assert words in refusal(tmp_path, assist=["jev", "gpt"])


def test_a_stated_price_admits_any_model(servers, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_TEXT_MODEL", "my-model")
    servers["gpt"].answer = wise("gpt")
    with Run(tmp_path, assist=["gpt"], price=(1, 2)) as run:
        assert run.play()
    assert run.calls[0].usd == pytest.approx(700e-6)
    assert "reasoning_effort" not in servers["gpt"].requests[0].body


def test_a_level_with_a_key_misses_nothing_and_a_game_inherits_none(servers, tmp_path):
    check_keys(Settings(root=tmp_path, game=tmp_path, output=tmp_path, assist=["jev"]))
    assert not leaks(str(without_secrets(os.environ)))
