extends Control
## Shows the conversation, letter by letter, with a button for each reply.

const LETTERS_PER_SECOND := 110.0

var _typing: Tween

@onready var _speaker: Label = %Speaker
@onready var _text: Label = %Text
@onready var _replies: GridContainer = %Replies
@onready var _more: Label = %More


func _ready() -> void:
	Dialogue.page_turned.connect(_on_page_turned)
	Dialogue.closed.connect(hide.unbind(1))


func _unhandled_input(event: InputEvent) -> void:
	if not visible:
		return
	if event.is_action_pressed("interact") or event.is_action_pressed("ui_accept"):
		get_viewport().set_input_as_handled()
		if _typing.is_running():
			_typing.kill()
			_finish_page()
		else:
			Dialogue.advance()


func _on_page_turned() -> void:
	show()
	Widgets.clear(_replies)
	_more.text = ""
	_more.visible = Dialogue.replies.is_empty()
	_speaker.text = Dialogue.speaker
	_text.text = Dialogue.text
	_text.visible_ratio = 0.0
	_typing = create_tween()
	_typing.tween_property(_text, "visible_ratio", 1.0, _text.text.length() / LETTERS_PER_SECOND)
	_typing.finished.connect(_finish_page)


func _finish_page() -> void:
	_text.visible_ratio = 1.0
	if Dialogue.replies.is_empty():
		_more.text = "[%s] %s" % [Widgets.key_for("interact"), tr("Next")]
		return
	_replies.columns = 4 if Dialogue.replies.size() > 4 else 1
	for reply in Dialogue.replies:
		Widgets.add_button(_replies, reply.id, tr(reply.text), _choose.bind(reply))
	(_replies.get_child(0) as Button).grab_focus()


func _choose(reply: Reply) -> void:
	Widgets.clear(_replies)
	Dialogue.choose(reply)
