extends Node2D
## A story of two stages, with one wait between them.

var stage := "waiting"
## What happened, and on which frame of the scene.
var seen := {}


func _ready() -> void:
	await _wait()
	stage = "done"


func _wait() -> void:
	await get_tree().process_frame


func _silence(seconds: float) -> AudioStreamWAV:
	var samples := PackedByteArray()
	samples.resize(roundi(seconds * 22050))
	var stream := AudioStreamWAV.new()
	stream.mix_rate = 22050
	stream.data = samples
	return stream


func _add(node: Node, parent: Node = self) -> Node:
	parent.add_child(node)
	return node


func _frames(count: int) -> void:
	for _passed: int in count:
		await get_tree().process_frame


func _note(what: String) -> void:
	seen[what] = seen.get(what, []) + [Engine.get_process_frames()]
