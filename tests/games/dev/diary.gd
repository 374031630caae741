extends Node
## The story's state, and its save. The variable TWIST says what is wrong or unusual.

const SAVE := "user://diary.save"
const STAGES: Array[String] = ["title", "tent", "fire", "lake", "home"]

var stage := "title"
var met_ranger := false
var logs := 0
var last_visited := ""
var twist := OS.get_environment("TWIST")


func _ready() -> void:
	if twist.ends_with("coins"):
		var purse: Node = load("res://purse.gd").new()
		purse.name = "Purse"
		add_child(purse)


## As many games do, it writes its settings on the way out.
func _exit_tree() -> void:
	FileAccess.open("user://settings.cfg", FileAccess.WRITE).store_string("volume=default")


func has_save() -> bool:
	return FileAccess.file_exists(SAVE)


func write(place: Vector2) -> void:
	var kept := {"stage": stage, "met_ranger": met_ranger, "logs": logs}
	if has_node("Purse"):
		kept["coins"] = $Purse.coins
	kept.erase(twist.trim_prefix("forgets_"))
	FileAccess.open(SAVE, FileAccess.WRITE).store_var([place, kept])


## Returns where the player stood.
func read() -> Vector2:
	var saved: Array = FileAccess.open(SAVE, FileAccess.READ).get_var()
	for variable: String in saved[1]:
		($Purse if variable == "coins" else self).set(variable, saved[1][variable])
	if twist == "lost_bundle":
		logs = logs if load("user://bundle.tres") else 1
	return saved[0]
