extends "../kit/flat.gd"


func _ready() -> void:
	var tree := add_thing("Tree", Vector2(200, 60), _fell)
	things = [{"node": tree, "needs": "axe", "gives": "wood"}]
	if not broken:
		var chest := add_thing("Chest", Vector2(100, 300), func() -> void: items["axe"] = 1)
		things.append({"node": chest, "gives": "axe"})
	var fence := add_thing("Fence", Vector2(500, 200), _mend)
	goals = [{"use": fence, "needs": {"wood": 2}, "label": "mend the fence"}]


func _fell() -> void:
	if items.has("axe"):
		items["wood"] = items.get("wood", 0) + 1


func _mend() -> void:
	if items.get("wood", 0) >= 2:
		finish()
