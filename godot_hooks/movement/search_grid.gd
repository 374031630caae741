extends "walk_component.gd"
## The base class of the search: the places that it has reached, indexed by the cells of a grid.

var places := PackedVector3Array()
## The directions in which one cell leads to the next.
var headings: Array[Vector3]

var _cell: float
var _origin: Vector3
var _reached: Dictionary[Vector3i, int] = {}
## Whether places may lie above one another, as they do for a body that needs ground under it.
var _has_levels: bool


## Returns whether the search has reached this place's cell.
func has(place: Vector3) -> bool:
	return _reached.has(_key(place)) or (_has_levels and _index_of(place) >= 0)


## Returns the centre of the cell that contains a place.
func snap(place: Vector3, cells := 1) -> Vector3:
	var on_lattice := _origin + (place - _origin).snappedf(_cell * cells)
	return Vector3(on_lattice.x, place.y, on_lattice.z)


func _index_of(place: Vector3) -> int:
	var key := _key(place)
	var index: int = _reached.get(key, -1)
	if index >= 0 or not _has_levels:
		return index
	for level: int in [-1, 1]:
		var other: int = _reached.get(key + Vector3i(0, level, 0), -1)
		if other >= 0 and absf(places[other].y - place.y) < _cell:
			return other
	return -1


func _key(place: Vector3) -> Vector3i:
	return Vector3i(((place - _origin) / _cell).round())
