extends "../kit/flat.gd"
## Space ends a day with a fade and a hold of black. After the last come still credits, from which
## a key leads back to the first.

var _days := 0
var _cover := ColorRect.new()


func _ready() -> void:
	stages = ["start", "day 1", "day 2", "credits", "end"]
	goals = [{"press": "jump"}]
	_cover.size = Vector2(640, 360)
	_cover.color = Color(0, 0, 0, 0)
	add_child(_cover)


func _physics_process(delta: float) -> void:
	if _days < 3:
		super(delta)


func _input(event: InputEvent) -> void:
	if stage == "credits" and event.is_pressed():
		stage = "start"
	elif event.is_action_pressed("jump") and goals:
		_days += 1
		await create_tween().tween_property(_cover, "color:a", 1.0, 0.5).finished
		await get_tree().create_timer(0.8).timeout
		stage = stages[mini(_days, 4)]
		_cover.color.a = 0.0
		if stage == "credits":
			_show_the_credits()


func _show_the_credits() -> void:
	goals = []
	player.free()
	await get_tree().create_timer(10).timeout
	if stage == "credits":
		finish()
