extends WorldEnvironment
## Colours the sun, the sky and the haze by the time of day.

## Minutes between updates; each one redraws the sky.
const INTERVAL := 10

## The sun's colour from midnight to midnight.
@export var sunlight: Gradient
## The colour overhead.
@export var zenith: Gradient
## The colour of the horizon and the haze.
@export var horizon: Gradient
## The colour of the shadows.
@export var ambient: Gradient

var _shown := -1

@onready var _sun: DirectionalLight3D = $Sun


func _ready() -> void:
	Clock.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	var minutes := snappedi(Clock.minutes, INTERVAL) % Clock.MINUTES_PER_DAY
	if minutes == _shown:
		return
	_shown = minutes
	var time := float(minutes) / Clock.MINUTES_PER_DAY
	var sky := environment.sky.sky_material as ProceduralSkyMaterial
	sky.sky_top_color = zenith.sample(time)
	sky.sky_horizon_color = horizon.sample(time)
	sky.ground_horizon_color = sky.sky_horizon_color
	sky.ground_bottom_color = sky.sky_horizon_color
	environment.fog_light_color = sky.sky_horizon_color
	environment.ambient_light_color = ambient.sample(time)
	_sun.light_color = sunlight.sample(time)
	# At night the same light stands in for the moon.
	var arc := sin((time - 0.5) * TAU)
	_sun.rotation_degrees = Vector3(-55.0 + 20.0 * absf(arc), -55.0 * arc, 0.0)
