"""Each type on the wire has a twin in the hooks. The engine itself says what the twins hold."""

import json

import pytest

from pytest_playtest.core.assets import hooks_folder
from pytest_playtest.core.decisions import Result
from pytest_playtest.core.skills import SKILLS, Arguments, Evidence, Guidance, Order

REFLECTION = """extends Node
func facts() -> Dictionary:
	var told := {}
	for file: String in %s:
		var script: GDScript = load("%s/" + file + ".gd")
		var fields := {}
		for it: Dictionary in script.get_script_property_list():
			var is_wanted: bool = it["usage"] & PROPERTY_USAGE_EDITOR or not "skills/" in file
			if is_wanted and it["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				fields[it["name"]] = type_string(it["type"])
		var constants := script.get_script_constant_map()
		told[file] = fields
		if "outcome" in file:
			told["results"] = constants["PtResult"].keys()
		if "skill_runner" in file:
			told["skills"] = constants["BUILT_IN"]
	return told
"""
GODOT_TYPES = {
    "string": "String",
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "array": "Array",
    "object": "Dictionary",
}


def twin_of(model):
    """Each field's type in GDScript. One that may be null is a Variant, unless it is a model."""

    def godot_type(schema):
        if "$ref" in json.dumps(schema.get("anyOf", schema.get("$ref") and schema)):
            return "Dictionary"
        return GODOT_TYPES.get(schema.get("type"), "Nil")

    return {name: godot_type(it) for name, it in model.model_json_schema()["properties"].items()}


@pytest.fixture
def hooks(play, godot, tmp_path):
    files = [f"core/{name}" for name in ("evidence", "guidance", "order", "outcome")]
    files += ["runtime/skill_runner", *(f"skills/{name}" for name in SKILLS)]
    adapter = tmp_path / "adapter.gd"
    adapter.write_text(REFLECTION % (json.dumps(files), hooks_folder().as_posix()))
    with play("healthy/any_key", adapter, godot=godot.path) as run:
        return run.game.observation.facts


@pytest.mark.smoke
def test_both_sides_have_the_same_names_with_the_same_types(hooks):
    assert hooks["core/evidence"] == twin_of(Evidence)
    assert hooks["core/guidance"] == twin_of(Guidance)
    assert hooks["core/order"] | {"guidance": "Dictionary"} == twin_of(Order)
    assert [name.lower() for name in hooks["results"]] == list(Result)
    assert hooks["skills"] == list(SKILLS)
    arguments = twin_of(Arguments)
    for skill, names in SKILLS.items():
        assert hooks[f"skills/{skill}"] == {name: arguments[name] for name in names}, skill
