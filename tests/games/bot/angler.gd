extends "../kit/adapter.gd"


func goals() -> Array:
	return [{"skill": "fish"}]


func skills() -> Dictionary:
	return {"fish": "fish.gd"}
