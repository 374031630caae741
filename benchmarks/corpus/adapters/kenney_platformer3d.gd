extends Node


func stage() -> String:
	var player := get_tree().get_first_node_in_group("player")
	return "" if player == null else "%d coins" % mini(player.coins, 6)


func goals() -> Array:
	var coins := get_tree().root.find_children("coin*", "Area3D", true, false)
	return [{"at": coins.filter(func(coin: Area3D) -> bool: return not coin.grabbed)}]
