extends "../stand_ins/wait.gd"
## Seeds the global numbers and a generator, and draws from them over several frames.

var member := RandomNumberGenerator.new()


func _wait() -> void:
	var expected := RandomNumberGenerator.new()
	expected.seed = 1 << 50
	member.seed = expected.seed
	seed(7)
	seen["at once"] = [randi(), randi(), randi(), expected.randi()]
	seed(7)
	seen["frame by frame"] = []
	for _draw: int in 3:
		await _frames(2)
		seen["frame by frame"].append(randi())
	seen["frame by frame"].append(member.randi())
	randomize()
	await _frames(2)
	seen["after randomize"] = randi()
