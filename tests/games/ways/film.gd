extends "../kit/story.gd"


func _ready() -> void:
	var film := VideoStreamPlayer.new()
	film.stream = load("res://ways/film.ogv")
	add_child(film)
	film.play()
	await film.finished
	finish()
