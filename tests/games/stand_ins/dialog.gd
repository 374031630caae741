extends "wait.gd"


func _wait() -> void:
	var dialog: AcceptDialog = _add(AcceptDialog.new())
	dialog.size = Vector2i(300, 200)
	dialog.popup_centered()
	await _frames(5)
	seen["size"] = [dialog.size.x, dialog.size.y]
