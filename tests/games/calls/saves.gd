extends "../stand_ins/wait.gd"
## Saves beside the program, and in two of the system's folders.


func _wait() -> void:
	var folders := [OS.get_executable_path().get_base_dir()]
	folders += [OS.SYSTEM_DIR_DOCUMENTS, OS.SYSTEM_DIR_PICTURES].map(OS.get_system_dir)
	for index: int in folders.size():
		FileAccess.open(folders[index].path_join("slot%d.sav" % index), FileAccess.WRITE)
