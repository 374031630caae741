extends ResourceFormatLoader
## Loads the files of one extension, as an addon's importer or loader does.

var _extension: String
var _parse: Callable


func _init(extension: String, parse: Callable) -> void:
	_extension = extension
	_parse = parse
	ResourceLoader.add_resource_format_loader(self, true)


func _get_recognized_extensions() -> PackedStringArray:
	return [_extension]


func _handles_type(_type: StringName) -> bool:
	return true


func _load(path: String, _original: String, _threads: bool, _cache_mode: int) -> Variant:
	return _parse.call(FileAccess.get_file_as_string(path))
