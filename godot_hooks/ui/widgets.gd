extends RefCounted
## The colours, theme and small Controls from which the panels and the TEST window are built.
##
## Nodes get readable names, since generated ones would shift the game's own, such as "@Label@7".

const TEXT := Color("eef1f6")
const MUTED := Color("a3adbf")
const FAINT := Color("6f798c")
const BACKGROUND := Color("141821")
const RAISED := Color("222836")
const LINE := Color("384155")
const GREEN := Color("5fd6a4")
const BLUE := Color("74b4ff")
const VIOLET := Color("c39bff")
const AMBER := Color("ffc15e")
const FONTS: PackedStringArray = [
	"Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "sans-serif"
]
const SVG := '<svg xmlns="http://www.w3.org/2000/svg" width="18" height="18" fill="none">%s</svg>'
const SQUARE := '<rect x="1.5" y="1.5" width="15" height="15" rx="4" stroke-width="1.5" %s/>'
const TICK := '<path d="M5 9.3l2.8 2.8L13 6.4" stroke="#141821" stroke-width="2"/>'
const CHEVRON := '<path d="M4.5 7l4.5 4.5L13.5 7" stroke="#a3adbf" stroke-width="1.6"/>'


## Returns a theme that has every item of the default theme, so that none comes from the game's.
static func theme() -> Theme:
	var made := Theme.new()
	made.merge_with(ThemeDB.get_default_theme())
	made.default_font = _font(400)
	made.default_font_size = 14
	made.default_base_scale = 1.0
	made.set_font("font", "Strong", _font(700))
	made.set_type_variation("Strong", "Label")
	made.set_color("font_color", "Label", TEXT)
	made.set_constant("line_spacing", "Label", 0)
	made.set_stylebox("background", "ProgressBar", box(LINE, 3, Vector2.ZERO))
	made.set_stylebox("fill", "ProgressBar", box(GREEN, 3, Vector2.ZERO))
	made.set_type_variation("Primary", "Button")
	made.set_font("font", "Primary", _font(700))
	for type: String in ["Button", "OptionButton", "CheckBox", "Primary"]:
		_style_button(made, type)
	_style_fields(made)
	return made


static func box(fill: Color, radius: int, padding: Vector2, edge := Color.TRANSPARENT) -> StyleBox:
	var made := StyleBoxFlat.new()
	made.bg_color = fill
	made.border_color = edge
	made.set_border_width_all(int(edge.a > 0))
	made.set_corner_radius_all(radius)
	for side: int in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		made.set_content_margin(side, padding[side % 2])
	return made


static func card(content: Control, style: StyleBox) -> PanelContainer:
	var made := PanelContainer.new()
	made.add_theme_stylebox_override("panel", style)
	made.add_child(content, true)
	return made


static func label(text := "", font_size := 14, color := TEXT, strong := false) -> Label:
	var made := Label.new()
	made.text = text
	made.theme_type_variation = "Strong" if strong else ""
	made.add_theme_font_size_override("font_size", font_size)
	made.add_theme_color_override("font_color", color)
	made.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	return made


static func small(text := "") -> Label:
	return label(text, 12, MUTED)


static func heading(text := "") -> Label:
	return label(text, 15, TEXT, true)


## Makes a label fill the remaining width, and cuts its text off after [param lines] lines.
static func fitted(made: Label, lines := 1) -> Label:
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	if lines > 1:
		made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		made.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
		made.max_lines_visible = lines
	return made


static func row(parts: Array, gap := 8) -> BoxContainer:
	return _filled(HBoxContainer.new(), parts, gap)


static func column(parts: Array, gap := 8) -> BoxContainer:
	return _filled(VBoxContainer.new(), parts, gap)


static func spacer() -> Control:
	return fitted(label("", 1))


static func bar() -> ProgressBar:
	var made := ProgressBar.new()
	made.show_percentage = false
	made.custom_minimum_size = Vector2(48, 6)
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	return made


static func key_cap(key: String) -> Control:
	var made := card(label(key, 11, TEXT, true), box(RAISED, 4, Vector2(5, 1), LINE))
	made.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	return made


## Returns a key, with a label beside it that says what the key does.
static func key_hint(key: String, meaning: Label) -> Control:
	return row([key_cap(key), meaning], 5)


static func _filled(made: BoxContainer, parts: Array, gap: int) -> BoxContainer:
	made.add_theme_constant_override("separation", gap)
	for part: Control in parts:
		made.add_child(part, true)
	return made


## Returns a system font. It falls back on the game's font, for alphabets that the system lacks.
static func _font(weight: int) -> Font:
	var font := SystemFont.new()
	font.font_names = FONTS
	font.font_weight = weight
	var own := ThemeDB.get_project_theme()
	if own != null and own.default_font != null:
		font.fallbacks = [own.default_font]
	return font


static func _style_button(made: Theme, type: String) -> void:
	var fill: Color = {"Primary": GREEN, "CheckBox": Color.TRANSPARENT}.get(type, RAISED)
	var edge := LINE if fill == RAISED else Color.TRANSPARENT
	var padding := Vector2(2, 2) if type == "CheckBox" else Vector2(12, 5)
	var fills := {"normal": fill, "hover": fill.lightened(0.1), "disabled": Color(fill, fill.a / 3)}
	fills.merge({"pressed": fill.darkened(0.15), "hover_pressed": fill.darkened(0.15)})
	for state: String in fills:
		made.set_stylebox(state, type, box(fills[state], 6, padding, edge))
	made.set_stylebox("focus", type, box(Color.TRANSPARENT, 6, padding, TEXT))
	for state: String in ["", "hover_", "pressed_", "hover_pressed_", "focus_"]:
		made.set_color("font_%scolor" % state, type, BACKGROUND if type == "Primary" else TEXT)
	made.set_color("font_disabled_color", type, FAINT)
	made.set_constant("h_separation", type, 8)


static func _style_fields(made: Theme) -> void:
	var padding := Vector2(10, 5)
	made.set_stylebox("normal", "LineEdit", box(RAISED, 6, padding, LINE))
	made.set_stylebox("read_only", "LineEdit", box(BACKGROUND, 6, padding, RAISED))
	made.set_stylebox("focus", "LineEdit", box(Color.TRANSPARENT, 6, padding, TEXT))
	made.set_color("font_color", "LineEdit", TEXT)
	made.set_color("font_uneditable_color", "LineEdit", FAINT)
	made.set_color("font_placeholder_color", "LineEdit", FAINT)
	made.set_stylebox("panel", "PopupMenu", box(RAISED, 6, Vector2(4, 4), LINE))
	made.set_stylebox("hover", "PopupMenu", box(LINE, 4, Vector2.ZERO))
	made.set_constant("arrow_margin", "OptionButton", 8)
	made.set_icon("arrow", "OptionButton", _icon(CHEVRON))
	made.set_icon("radio_checked", "PopupMenu", _icon(TICK.replace("141821", "5fd6a4")))
	made.set_icon("radio_unchecked", "PopupMenu", _icon(""))
	made.set_icon("checked", "CheckBox", _icon(SQUARE % 'fill="#5fd6a4" stroke="#5fd6a4"' + TICK))
	made.set_icon("unchecked", "CheckBox", _icon(SQUARE % 'stroke="#a3adbf"'))
	made.set_icon("unchecked_disabled", "CheckBox", _icon(SQUARE % 'stroke="#384155"'))


static func _icon(shapes: String) -> Texture2D:
	return DPITexture.create_from_string(SVG % shapes)
