extends "wait.gd"
## Moves notifiers in and out of view, and counts drawn frames and random numbers meanwhile.

var _draws := 0
var _own := RandomNumberGenerator.new()
var _chosen := RandomNumberGenerator.new()


func _wait() -> void:
	randomize()
	_own.randomize()
	_chosen.seed = 42
	await _frames(1)
	_note("start")
	seen.numbers = [randi(), _own.randi()]
	seen.chosen_seed = _chosen.seed
	RenderingServer.frame_post_draw.connect(func() -> void: _draws += 1)
	_add(Camera3D.new())
	var camera: Camera2D = _add(Camera2D.new())
	var flat := _watch("2d", VisibleOnScreenEnabler2D.new(), _add(Node2D.new()))
	var deep := _watch("3d", VisibleOnScreenEnabler3D.new(), _add(Node3D.new()))
	_watch("hud", VisibleOnScreenNotifier2D.new(), _add(CanvasLayer.new()))
	_watch("hidden", VisibleOnScreenNotifier2D.new(), self).hide()
	flat.position.x = 5000
	deep.position.z = 10
	seen.enabled = []
	seen.on_screen = []
	for step: int in 3:
		await _frames(5)
		seen.enabled.append([flat.get_parent().can_process(), deep.get_parent().can_process()])
		seen.on_screen.append([flat.call("is_on_screen"), deep.call("is_on_screen")])
		flat.rect = flat.rect.grow(1)
		camera.position.x = 5000 if step == 0 else 0
		deep.position.z = -10 if step == 0 else 10
		seen.numbers.append(randi())
	seen.draws = _draws


func _watch(label: String, notifier: Node, parent: Node) -> Node:
	notifier.screen_entered.connect(_note.bind(label + " entered"))
	notifier.screen_exited.connect(_note.bind(label + " exited"))
	return _add(notifier, parent)
