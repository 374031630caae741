extends "../kit/story.gd"
## A careless login: it keeps, shows and prints the password and the token that comes back.

var typed := ""
var session := {}

var _field := LineEdit.new()


func _ready() -> void:
	var menu := add_menu("Login")
	_field.name = "Password"
	_field.secret = true
	_field.custom_minimum_size.x = 200
	_field.text_changed.connect(func(text: String) -> void: typed = text)
	_field.text_submitted.connect(_log_in.unbind(1))
	menu.add_child(_field)
	_field.grab_focus()
	if OS.has_environment("ASKS_FOR"):
		goals = [{"type": OS.get_environment("ASKS_FOR")}]


func _log_in() -> void:
	if typed.md5_text() != "2ab96390c7dbe3439de74d0c9b0b1767":
		return
	session["t"] = typed.sha1_text()
	print("Logged in with ", typed, " as ", session)
	push_warning("Weak: " + typed)
	add_caption("Welcome, %s %s" % [typed, session.t])
	_field.get_parent().hide()
	finish()
