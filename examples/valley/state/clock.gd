extends Node
## The day and the time of day. It runs only while a story is being played.

## The time moved on by a minute or more.
signal changed

const SECONDS_PER_MINUTE := 50.0 / 60.0
const MINUTES_PER_DAY := 24 * 60
const MORNING := 7 * 60

## Minutes since the midnight that began day 1.
var minutes := MORNING
## The day, from 1.
var day: int:
	get:
		return floori(float(minutes) / MINUTES_PER_DAY) + 1
## The hour, 0 to 23.
var hour: int:
	get:
		return floori(minutes / 60.0) % 24
## The minute, 0 to 59.
var minute: int:
	get:
		return minutes % 60

var _timer := Timer.new()


func _ready() -> void:
	_timer.wait_time = SECONDS_PER_MINUTE
	_timer.timeout.connect(advance.bind(1))
	add_child(_timer)


## Sets the clock going.
func start() -> void:
	_timer.start()


## Holds the clock.
func stop() -> void:
	_timer.stop()


## Moves the time on by [param amount] minutes.
func advance(amount: int) -> void:
	minutes += amount
	changed.emit()


## Moves the time on to the next 07:00.
func skip_to_morning() -> void:
	advance(MINUTES_PER_DAY - posmod(minutes - MORNING, MINUTES_PER_DAY))


## The state to save.
func capture() -> Dictionary:
	return {"minutes": minutes}


## Restores saved state. An empty dictionary starts afresh.
func restore(data: Dictionary) -> void:
	minutes = data.get("minutes", MORNING)
