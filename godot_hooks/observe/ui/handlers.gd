extends RefCounted
## Reads the source of a button's handlers, which shows what it does whatever it is called.

const SIGNALS: Array[String] = ["pressed", "button_up", "button_down"]

var _final := RegEx.create_from_string("\\bquit\\(|shell_open|NOTIFICATION_WM_CLOSE_REQUEST")
var _closing := RegEx.create_from_string("hide|visible = false|queue_free|close")
var _drastic := RegEx.create_from_string("(?i)quit|_scene|remove_abs|delete|erase|title|main_menu")
var _branch := RegEx.create_from_string("\\n\\s+(match|elif) ")


## Whether a script awaits the signal. Asking such a handler for its object is a script error.
static func is_await(handler: Callable) -> bool:
	return handler.get_method() == &"_signal_callback"


## Whether it quits or opens a browser.
func leaves_the_game(button: BaseButton) -> bool:
	if button is LinkButton and not button.uri.is_empty():
		return true
	# A handler that branches may serve several buttons, so it proves nothing.
	return _of(button).any(
		func(source: String) -> bool: return _final.search(source) and not _branch.search(source)
	)


func only_closes(button: BaseButton) -> bool:
	var source := "\n".join(_of(button))
	return _closing.search(source) != null and _drastic.search(source) == null


func _of(button: BaseButton) -> Array[String]:
	var found: Array[String] = []
	for name: String in SIGNALS:
		for connection: Dictionary in button.get_signal_connection_list(name):
			var handler: Callable = connection["callable"]
			if handler.is_valid() and not is_await(handler):
				found.append(_source_of(handler, button))
	return found


func _source_of(handler: Callable, button: BaseButton) -> String:
	var method := String(handler.get_method())
	var owner := handler.get_object()
	var script: Script = owner if owner is Script else owner.get_script() if owner else null
	if script == null:
		return method + "()"
	return _lambda(script, button.name) if method.begins_with("<") else _body(script, method)


func _body(script: Script, method: String) -> String:
	var heading := "func %s(" % method
	while script != null:
		if heading in script.source_code:
			return script.source_code.get_slice(heading, 1).get_slice("\nfunc ", 0)
		script = script.get_base_script()
	return method + "()"


## A lambda has no name to look for, but it is usually written where its button is named.
func _lambda(script: Script, button: String) -> String:
	if not button.is_valid_ascii_identifier():
		return ""
	var name := button.to_snake_case().replace("_", "_?")
	var written := RegEx.create_from_string(
		"(?i)\\b%s\\w*\\W{0,3}\\.pressed\\.connect\\(\\s*func.*(\\n\\t\\t.*)*" % name
	)
	var found := written.search(script.source_code)
	return "" if found == null else found.get_string()
