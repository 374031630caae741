extends Node2D
## The hatch opens for someone who has the key and has asked the keeper nicely.

@onready var _hero: Hands = $Hero
@onready var _keeper: Area2D = $Keeper
@onready var _talk: Control = $Talk


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept") and _keeper.overlaps_body(_hero):
		_talk.show()
		_hero.set_physics_process(false)


func _on_key_body_entered(_body: Node) -> void:
	Rig.has_key = true
	$Key.queue_free()


func _on_reply(polite: bool) -> void:
	Rig.has_leave = Rig.has_leave or polite
	_talk.hide()
	_hero.set_physics_process(true)


func _on_hatch_body_entered(_body: Node) -> void:
	if Rig.has_key and Rig.has_leave:
		Rig.save()
		get_tree().change_scene_to_file.call_deferred("res://cellar.tscn")


func _on_keeper_body_entered(_body: Node) -> void:
	_keeper.modulate = Color.YELLOW
