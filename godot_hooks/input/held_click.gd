extends RefCounted
## Keeps a click going when the window loses the focus between its press and its release.
##
## The engine drops such a click, but a replay has no change of focus and would complete it. On X11
## with no window manager, this happens to the first click into every window.

## InputEvent::DEVICE_ID_INTERNAL. The engine's own Controls get such events, but no script does.
const INTERNAL_DEVICE := -2

var _root: Window
var _press: InputEventMouseButton
var _pressed_control: Control


func _init(root: Window) -> void:
	_root = root
	root.window_input.connect(_on_window_input)
	root.focus_exited.connect(_on_focus_exited)


func _on_window_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_press = event.duplicate()
		_pressed_control = _root.gui_get_hovered_control() if event.pressed else null


## Presses the Control again, so that it gets the release.
func _on_focus_exited() -> void:
	var control := _root.gui_get_hovered_control()
	if control == null or control != _pressed_control:
		return
	if control is BaseButton and control.action_mode == BaseButton.ACTION_MODE_BUTTON_PRESS:
		return
	_press.device = INTERNAL_DEVICE
	# Areas and bodies behind the Control would get even an internal event.
	var picks := _root.physics_object_picking
	_root.physics_object_picking = false
	_root.push_input(_press)
	_root.physics_object_picking = picks
