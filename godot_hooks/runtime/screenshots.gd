extends RefCounted
## Takes the screenshots. Frames are drawn for nothing else.

const PtGameTime := preload("../core/game_time.gd")
const PtLink := preload("link.gd")
const PtPlaces := preload("../core/places.gd")

const FPS := PtPlaces.FPS
const WIDEST := 1280
const QUALITY := 0.85
## A new stage often begins under a fade.
const FADE_FRAMES := 40
## The gap between periodic pictures doubles after this many, so a long run keeps few.
const PICTURES_PER_GAP := 15
const MOST_STAGE_PICTURES := 100

var _root: Window
var _link: PtLink
var _folder: String
var _draws: bool
var _from_frame: int
var _gap := 60 * FPS
var _next_periodic := _gap
var _next_stage := -1
var _counts: Dictionary[String, int] = {"periodic": 0, "stage": 0}


func _init(root: Window, config: Dictionary, link: PtLink) -> void:
	_root = root
	_link = link
	_folder = config["folder"]
	_draws = config["draws"] and config.get("shoots", true)
	# A game that is being played back to where it was has had its pictures until then.
	_from_frame = config.get("pictures_from", 0)
	_next_periodic += _from_frame


## Asks for a picture of a new stage. A menu may be gone in a moment, so it is taken at once.
func note_stage(in_menu: bool) -> void:
	if PtGameTime.frame() >= _from_frame and _counts["stage"] < MOST_STAGE_PICTURES:
		_next_stage = PtGameTime.frame() + (0 if in_menu else FADE_FRAMES)


## Whether take_due() has anything to do on this frame.
func is_due() -> bool:
	var frame := PtGameTime.frame()
	return _draws and (frame >= _next_periodic or (_next_stage >= 0 and frame >= _next_stage))


func take_due() -> void:
	if is_due():
		var why := "periodic" if _next_stage < 0 else "stage"
		_next_stage = -1
		_counts[why] += 1
		if why == "periodic" and _counts[why] % PICTURES_PER_GAP == 0:
			_gap *= 2
		take(why)


## Call this at the end of a frame, or a Control that changed in it is drawn as it was.
func take(why: String) -> void:
	if not _draws:
		return
	var frame := PtGameTime.frame()
	_next_periodic = frame + _gap
	RenderingServer.force_draw(false)
	var image := _root.get_texture().get_image()
	if image == null or image.is_empty():
		return
	if image.get_width() > WIDEST:
		image.resize(WIDEST, image.get_height() * WIDEST / image.get_width())
	var file := "quadro_%04d.jpg" % (frame / FPS)
	var copy := 1
	while FileAccess.file_exists(_folder.path_join(file)):
		copy += 1
		file = "quadro_%04d_%d.jpg" % [frame / FPS, copy]
	if image.save_jpg(_folder.path_join(file), QUALITY) == OK:
		_link.report("screenshot", {"file": file, "why": why})
