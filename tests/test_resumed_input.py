"""`record --from RUN --resume` takes up a recording that went on from a milestone."""

from pathlib import Path

from person import Person

OPENING = """playtest walkthrough 2
use Hermit
choose "Yes, gladly" => errand.flags[key] = true
milestone key
"""
REST = 'choose "Fly" within 1 s\nmilestone flown\n'


def test_old_steps_that_do_not_fit_after_a_walk_are_listed_and_kept_aside(tmp_path):
    (file := tmp_path / "story.walkthrough").write_text(OPENING + REST)
    person = Person()
    person.lines.append({"frame": 0, "resumes": "key"})
    person.pause()
    person.key("S", frames=40)
    person.key("D", frames=200)
    person.key("E")
    games = Path(__file__).parent / "games"
    result = person.record(tmp_path, games, "--resume=key", PLAYTEST_SCENE="recorded/errand")
    assert result.output.endswith("The walkthrough passes.\n")
    added = "\nwait\nuse Gate with interact => errand.flags[open] = true\nmilestone open\n"
    assert file.read_text() == OPENING + added
    assert 'after the new ones:\n  choose "Fly" within 1 s\n  milestone flown\n' in result.output
    assert (tmp_path / "played/before_1/story.walkthrough").read_text() == OPENING + REST
