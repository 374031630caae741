extends Control
## The quest log, the clock, the bars, the prompt and passing messages.

const MESSAGE_SECONDS := 4.0
const MAX_MESSAGES := 4

@onready var _prompt: Label = %Prompt
@onready var _messages: VBoxContainer = %Messages
@onready var _way: Control = %Way
@onready var _arrow: Polygon2D = %Arrow
@onready var _distance: Label = %Distance


func _ready() -> void:
	Quests.changed.connect(_show_quest)
	Inventory.changed.connect(_show_quest)
	Inventory.changed.connect(_show_hand)
	Clock.changed.connect(_show_time)
	Vitals.changed.connect(_show_vitals)
	Game.notified.connect(_show_message)
	Game.player.focus_changed.connect(_show_prompt)
	Dialogue.opened.connect(_show_prompt)
	Dialogue.closed.connect(_show_prompt.unbind(1), CONNECT_DEFERRED)
	_show_quest()
	_show_hand()
	_show_time()
	_show_vitals()
	_show_prompt()


func _show_quest() -> void:
	var quest := Quests.current
	var step := quest.step
	var lines := PackedStringArray([tr(step.text)])
	if step.count > 1:
		lines[0] += "  %d/%d" % [quest.progress, step.count]
	for item in step.needs:
		lines.append("%s  %d/%d" % [Items.name_of(item), Inventory.count(item), step.needs[item]])
	if quest.day > 0:
		lines.append(tr("Day %d") % quest.day)
	var chapter_name := tr(Quests.story.chapters[quest.chapter - 1])
	(%Chapter as Label).text = "%s · %s" % [tr("Chapter %d") % quest.chapter, chapter_name]
	(%QuestTitle as Label).text = tr(quest.title)
	(%Objective as Label).text = "\n".join(lines)


func _show_hand() -> void:
	var held := Items.name_of(Inventory.hand) if Inventory.hand else "—"
	if Items.HEALING.has(Inventory.hand):
		held += "  [%s] %s" % [Widgets.key_for("eat"), tr("Eat")]
	(%Hand as Label).text = tr("In hand: %s") % held


func _show_time() -> void:
	(%Time as Label).text = "%s · %02d:%02d" % [tr("Day %d") % Clock.day, Clock.hour, Clock.minute]


func _show_vitals() -> void:
	(%Health as ProgressBar).value = Vitals.health
	(%Stamina as ProgressBar).value = Vitals.stamina


func _show_prompt() -> void:
	var focus := Game.player.focus
	(%Keys as Control).visible = not Dialogue.is_open
	_prompt.visible = focus != null and not Dialogue.is_open
	if focus:
		_prompt.text = "[%s]  %s" % [Widgets.key_for("interact"), focus.get_prompt()]


func _show_message(message: String) -> void:
	if _messages.get_child_count() >= MAX_MESSAGES:
		_messages.get_child(0).free()
	var line := Label.new()
	line.text = message
	line.theme_type_variation = &"Pill"
	line.size_flags_horizontal = SIZE_SHRINK_END
	_messages.add_child(line)
	line.create_tween().tween_callback(line.queue_free).set_delay(MESSAGE_SECONDS)


func _on_compass_measured(distance: float, bearing: float) -> void:
	_way.show()
	_arrow.rotation = bearing
	_distance.text = "%d m" % roundi(distance)


func _on_compass_lost() -> void:
	_way.hide()
