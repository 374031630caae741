extends "../stand_ins/wait.gd"
## Draws numbers in each way that the engine seeds from the clock.

const BuiltIn := preload("built_in.tscn")

var member := RandomNumberGenerator.new()


class Bag:
	var dice := RandomNumberGenerator.new()
	var shaken := false

	func randomize() -> void:
		shaken = true


func _wait() -> void:
	seen["local"] = RandomNumberGenerator.new().randi()
	randomize()
	seen["after randomize"] = randi()
	var rng := member
	rng.randomize()
	seen["randomized member"] = member.randi()
	var bag := Bag.new()
	bag.randomize()
	assert(bag.shaken)
	seen["in an object"] = bag.dice.randi()
	seen["subclass"] = preload("own_generator.gd").new().randi()
	seen["built in"] = _add(BuiltIn.instantiate()).number
	await _frames(3)
	seen["member later"] = member.randi()
	seed(Time.get_ticks_msec())
	seen["seeded by the clock"] = randi()
