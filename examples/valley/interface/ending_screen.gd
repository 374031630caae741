extends Screen
## The closing words of the story.

@onready var _to_title: Button = %ToTitle


func _ready() -> void:
	super()
	Quests.finished.connect(open)
	_to_title.pressed.connect(Game.leave_world, CONNECT_DEFERRED)


func _fill() -> void:
	(%Heading as Label).text = tr(Quests.current.title)
	(%Status as Label).text = tr(Quests.current.epilogue)
	_to_title.grab_focus()
