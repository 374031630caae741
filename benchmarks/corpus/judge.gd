extends Node
## Stands in for "no adapter". It answers the bot nothing, and writes down for the benchmark the
## stages that the game's plain adapter would have reported.

var _plain: Node = load(OS.get_environment("CORPUS_PLAIN_ADAPTER")).new()
var _path := OS.get_environment("CORPUS_STAGES_FILE")
var _file := FileAccess.open(_path.format({"pid": OS.get_process_id()}), FileAccess.WRITE)
var _last := ""


func _ready() -> void:
	add_child(_plain)
	_write({"all": _plain.stages() if _plain.has_method("stages") else []})


func _process(_delta: float) -> void:
	var stage: String = _plain.stage()
	if stage != _last and not stage.is_empty():
		_last = stage
		_write({"seen": stage})


func _write(line: Dictionary) -> void:
	_file.store_line(JSON.stringify(line))
	_file.flush()
