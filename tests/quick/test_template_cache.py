"""A page's template is compiled once for all runs, and a cache in any state still gives a page."""

import jinja2
import pytest

from pytest_playtest.report.template_cache import TemplateCache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTEST_CACHE", str(tmp_path))
    return tmp_path / "templates"


def render(source):
    """Returns what a new process would render, and whether it had to compile the template."""
    loader = jinja2.DictLoader({"page": source})
    environment = jinja2.Environment(loader=loader, bytecode_cache=TemplateCache())
    compiled, compile_source = [], environment.compile
    environment.compile = lambda *given: compiled.append(given) or compile_source(*given)
    return environment.get_template("page").render(), bool(compiled)


def test_a_template_is_compiled_again_only_if_it_changed_or_its_entry_is_damaged(folder):
    assert render("{{ 1 + 1 }}") == ("2", True)
    assert render("{{ 1 + 1 }}") == ("2", False)
    assert render("{{ 1 + 2 }}") == ("3", True)
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[:-20])
    assert render("{{ 1 + 1 }}") == ("2", True)


def test_a_cache_that_cannot_be_written_to_does_not_stop_a_page(folder):
    folder.write_text("not a folder")
    assert render("{{ 1 + 1 }}") == ("2", True)
