extends Node3D
## Holds the player and the current area, and swaps areas behind a fade.

const FADE_SECONDS := 0.2
const HOME_AREA := "farmhouse"
## The scene of each area.
const AREAS: Dictionary[String, String] = {
	"valley": "res://world/areas/valley_area.tscn",
	"elder_house": "res://world/areas/elder_house_area.tscn",
	"farmhouse": "res://world/areas/farmhouse_area.tscn",
	"shed": "res://world/areas/shed_area.tscn",
	"cellar": "res://world/areas/cellar_area.tscn",
}

var _area: Area
## Keeps visited scenes loaded, so that doors open without a hitch.
var _scenes: Dictionary[String, PackedScene] = {}

@onready var _player: Player = $Player
@onready var _curtain: ColorRect = %Curtain


func _ready() -> void:
	Game.travel_requested.connect(_on_travel_requested)
	Game.fade_requested.connect(_fade)
	Vitals.fainted.connect(_fade.bind(_wake_at_home))
	_enter(Game.area, Game.saved_pose)
	Clock.start()


func _exit_tree() -> void:
	Clock.stop()


func _on_travel_requested(destination: String) -> void:
	_fade(_enter.bind(destination))


func _fade(action: Callable) -> void:
	Game.is_fading = true
	var tween := create_tween()
	tween.tween_property(_curtain, "color:a", 1.0, FADE_SECONDS)
	tween.tween_callback(action)
	tween.tween_property(_curtain, "color:a", 0.0, FADE_SECONDS)
	await tween.finished
	Game.is_fading = false


func _enter(destination: String, pose := {}) -> void:
	var origin := Game.area
	if _area:
		remove_child(_area)
		_area.queue_free()
	if not _scenes.has(destination):
		_scenes[destination] = load(AREAS[destination])
	Game.area = destination
	_area = _scenes[destination].instantiate()
	add_child(_area)
	_player.set_pose(pose if pose else _find_entrance(origin))
	_player.camera_rig.frame(_area.indoors)
	($Compass as Compass).area = _area
	Game.area_entered.emit()


func _find_entrance(origin: String) -> Dictionary:
	var door := _area.find_door(origin)
	var spot: Marker3D = door.arrival if door else _area.get_node("Start")
	var facing := spot.global_rotation.y
	# Outside, look along the wall, which would otherwise push the camera into the player.
	var view := facing + PI / 2.0 if door and not _area.indoors else 0.0
	return {"position": spot.global_position, "facing": facing, "view": view}


func _wake_at_home() -> void:
	Clock.skip_to_morning()
	Vitals.refill()
	_enter(HOME_AREA)
	Game.notify(tr("You wake up at home, sore but whole."))
