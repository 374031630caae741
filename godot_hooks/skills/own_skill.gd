extends "skill.gd"
## Runs one of the game's own skills: any object with run(rig, action).

const PtJsonData := preload("../core/json_data.gd")

var _runner: Object
var _evidence := {}


func _init(rig: PtRig, runner: Object) -> void:
	super(rig)
	_runner = runner


func run() -> PtOutcome:
	var action := PtFields.changed(_order, PtOrder.new())
	var seconds := float(_order.frames) / PtGameTime.FPS
	action.merge({"target": "", "label": "", "position": null, "options": {}, "seconds": seconds})
	var answer: Variant = await _runner.run(_rig, action.merged({"subject": subject}))
	if not answer is Dictionary:
		return PtOutcome.new()
	var reported: Variant = PtJsonData.data(answer.get("evidence", {}), -1)
	_evidence = reported if reported is Dictionary else {}
	var result := str(answer.get("result", "done"))
	var known := PtResult.keys().map(func(name: String) -> String: return name.to_lower())
	if not _rig.adapter.one_of('The skill "%s" gave the result' % _order.skill, result, known):
		return _gone("")
	return PtOutcome.new(PtResult[result.to_upper()], str(answer.get("detail", "")))


func other_evidence() -> Dictionary:
	return _evidence


func _take_arguments() -> void:
	_evidence = {}
