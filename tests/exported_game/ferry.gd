extends VBoxContainer
## Sail leads to the end only in the project. Each of its four needs is one that an export breaks.

var bag: Array[String] = []


func _on_sail_pressed() -> void:
	var crossing := FileAccess.get_file_as_string("res://data/loose.txt")
	assert(
		_stow("oar"),
		"There is no room."
	)
	var has_rooms := DirAccess.get_files_at("res://rooms")[0].ends_with(".tscn")
	if OS.is_debug_build() and crossing and bag and has_rooms:
		$Words.text = "The end"


func _on_climb_pressed() -> void:
	assert(
		bag.is_empty(),
		"The ladder is too weak for that."
	)
	add_child(load("res://drafts/attic.tscn").instantiate())


func _stow(item: String) -> bool:
	bag.append(item)
	return true
