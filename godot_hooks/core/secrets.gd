extends Object
## Masks typed passwords, and values that look like login tokens.
##
## In all data that leaves the hooks, a secret is replaced by a "$" and the name of its environment
## variable.

const PREFIX := "PLAYTEST_SECRET_"
const TOKEN := "(secret)"
## The kind of the recorded event that replaces the keys with which a secret was typed.
const KIND := "Secret"
## A shorter secret occurs inside too many other texts, so it is hidden only where it stands alone.
const SHORTEST := 4
## The values of these keys are identifiers, which a password such as "test" must not change.
const NAMING_KEYS: Array[String] = [
	"id", "name", "kind", "type", "topic", "mode", "result", "scene", "area", "stage", "file", "path"
]
const CONTROL_KEYS: Array[int] = [KEY_ENTER, KEY_KP_ENTER, KEY_TAB, KEY_ESCAPE]

## The current text of each secret, by the name of its variable.
static var values := {}
## The variables that a step needed to type, but which have no value.
static var unset: Array[String] = []
## Every text to hide, with what is shown in its place.
static var masks := {}

static var _token_name: RegEx
static var _token_shape: RegEx


static func variable_for(field: LineEdit) -> String:
	var name := "Password" if field.name.begins_with("@") else String(field.name)
	var words := RegEx.create_from_string("[^A-Z0-9]+")
	return PREFIX + words.sub(name.to_snake_case().to_upper(), "_", true)


## Returns whether an event is a key that could reveal part of a secret.
static func may_reveal_a_secret(event: InputEvent) -> bool:
	return event is InputEventKey and not event.keycode in CONTROL_KEYS


## Stores a secret and its mask. While it is being typed, the longer text replaces the shorter.
static func keep(variable: String, text: String) -> void:
	var before: String = values.get(variable, "")
	if text.begins_with(before) or before.length() < SHORTEST:
		masks.erase(before)
	if not text.is_empty():
		values[variable] = text
		masks[text] = "$" + variable


## Stores the run's secrets. They are masked from the start only if saves may contain them.
static func begin(texts: Dictionary, has_saves: bool) -> void:
	values = texts
	for variable: String in texts if has_saves else {}:
		keep(variable, texts[variable])
		expect_tokens()


## Starts hiding texts that look like tokens, which a server may have given for a secret.
static func expect_tokens() -> void:
	_token_name = RegEx.create_from_string(
		"(?i)(token|session|auth|jwt|bearer|cookie|pass|secret|key|ticket)[^.]*$"
	)
	_token_shape = RegEx.create_from_string("(?=[^\\W_]*\\d)(?=[^\\W_]*[A-Za-z])[^\\W_]{16,}")


## Returns the text of a game's variable, hidden if it is a secret or looks like a token.
static func of_variable(name: String, text: String) -> String:
	if _token_name != null and text.length() >= 8 and not ("://" in text or masks.has(text)):
		var has_a_digit := Array(text.split()).any(func(it: String) -> bool: return it.is_valid_int())
		if _token_shape.search(text) or (has_a_digit and _token_name.search(name)):
			masks[text] = TOKEN
	return text if masks.is_empty() else hidden(text)


## Returns JSON data with every secret in its texts hidden.
static func hidden(data: Variant) -> Variant:
	if masks.is_empty():
		return data
	if data is Array:
		return data.map(hidden)
	if data is Dictionary:
		var shown := {}
		for key: Variant in data:
			var is_a_name: bool = data[key] is String and str(key) in NAMING_KEYS
			shown[_hidden_index(str(key))] = data[key] if is_a_name else hidden(data[key])
		return shown
	for secret: String in masks if data is String else {}:
		if secret.length() >= SHORTEST or secret == data:
			data = data.replace(secret, masks[secret])
	return data


## Hides a secret that is a dictionary key inside a variable's name, as in "Users.logins[key]".
static func _hidden_index(name: String) -> String:
	for secret: String in masks if "[" in name else {}:
		name = name.replace("[%s]" % secret, "[%s]" % masks[secret])
	return name
