extends "../kit/flat.gd"
## A talk fades into a turn-based fight, with input left on during the fade. The fight has its own
## "Player", shows blows on a bar alone, and ignores buttons during the opponent's turn.

var _curtain := ColorRect.new()
var _health := ProgressBar.new()
var _is_players_turn := true


func _ready() -> void:
	goals = [{"use": add_thing("Rival", Vector2(160, 180), _challenge)}]
	_curtain.size = Vector2(640, 360)
	_curtain.color = Color(0, 0, 0, 0)
	_curtain.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_screen.add_child(_curtain)


func _physics_process(delta: float) -> void:
	if player.is_inside_tree():
		super(delta)


func _challenge() -> void:
	_count("talks")
	await say("Let us fight!")
	await create_tween().tween_property(_curtain, "color:a", 1.0, 1.5).finished
	_curtain.color.a = 0
	goals = []
	remove_child(player)
	var avatar := Sprite2D.new()
	avatar.name = "Player"
	add_child(avatar)
	var menu := add_menu("Battle")
	var banner := RichTextLabel.new()
	banner.text = "A rival!"
	banner.custom_minimum_size = Vector2(100, 30)
	menu.add_child(banner)
	_health.value = 100
	menu.add_child(_health)
	add_button(menu, "Flee", _count.bind("flights"))
	add_button(menu, "Defend", _count.bind("defences"))
	add_button(menu, "Attack", _attack)


func _attack() -> void:
	if not _is_players_turn:
		return
	_health.value -= 20
	if _health.value == 0:
		finish()
	_is_players_turn = false
	await get_tree().create_timer(3.0).timeout
	_is_players_turn = true


func _count(what: String) -> void:
	items[what] = items.get(what, 0) + 1
