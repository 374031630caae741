extends StationScreen
## One button for each recipe of a workbench.

@onready var _recipes: VBoxContainer = %Recipes


func _serves(opened: Interactable) -> bool:
	return opened is Workbench


func _fill() -> void:
	Widgets.clear(_recipes)
	for recipe in (station as Workbench).recipes:
		_add_offer(_recipes, recipe.id, recipe.needs, recipe.gives)
	_focus_first(_recipes)
