extends Object
## Redirects the folders that a game may save in, besides user://, into the run's profile.
##
## Each function replaces the method of OS that has the same name.

const PtShared := preload("../core/shared.gd")


static func get_executable_path() -> String:
	return _folder_in_profile("program").path_join(OS.get_executable_path().get_file())


static func get_system_dir(dir: OS.SystemDir, shared_storage := true) -> String:
	var real := OS.get_system_dir(dir, shared_storage).simplify_path()
	var profile: String = PtShared.config["profile"]
	var is_inside := real.path_join("").begins_with(profile.simplify_path().path_join(""))
	return real if is_inside else _folder_in_profile("folders/%d" % dir)


## Opens nothing, because a link or a file would open in a program outside the run.
static func shell_open(_uri: String) -> int:
	return OK


static func _folder_in_profile(name: String) -> String:
	var folder: String = PtShared.config["profile"].path_join(name)
	DirAccess.make_dir_recursive_absolute(folder)
	return folder
