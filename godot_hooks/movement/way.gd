extends "walk_part.gd"
## The base of the ways of getting about that are not walks, such as jumps and ladders.
##
## A way offers links from the places that the search reaches, and takes the player over one. The
## search treats a link as any other edge, so one route can combine them all.

const PtLattice := preload("lattice.gd")

## A ladder, lift or shore that has failed this often in one journey is dropped.
const MOST_FAILURES := 2

var _failures := {}


## Looks at the level before a search. Returns whether it has any links to offer.
func survey() -> bool:
	return false


## The links from a place that may be worth testing. It is asked again, with
## [param _at_rim], if a walk turns out to end there.
func links(_from: Vector3, _at_rim: bool, _search: PtLattice, _goal: PtGoal) -> Array[PtLink]:
	return []


## The costly part of the test, which is left until the link is the most promising edge.
func solve(_link: PtLink, _goal: PtGoal) -> bool:
	return true


## Takes the player over a link, from its start. The follower makes jumps itself.
func cross(_link: PtLink) -> void:
	await _actor.frame


func note_failure(link: PtLink) -> void:
	_failures[link.source] = _failures.get(link.source, 0) + 1
	_trail.misses.append([link.from, link.to])
	_ground.has_dropped_links = _ground.has_dropped_links or _is_dropped(link.source)


func _is_dropped(source: Variant) -> bool:
	return _failures.get(source, 0) >= MOST_FAILURES


## A link of this way. Getting on from afar often fails, so that costs more than walking up first.
func _link(source: Variant, from: Vector3, via: Vector3, to: Vector3) -> PtLink:
	var link := PtLink.new(from, to)
	link.source = source
	link.via = via
	_price(link, from.distance_to(via) * 3.0 + via.distance_to(to) * 1.5 + _ground.cell * 8.0)
	return link


## Makes a link this way's own, at a cost that each earlier miss of it adds to.
func _price(link: PtLink, cost: float) -> void:
	link.way = self
	link.cost = cost
	for miss: Array in _trail.misses:
		if maxf(link.from.distance_to(miss[0]), link.to.distance_to(miss[1])) < _ground.cell:
			link.cost += _ground.cell * 12.0
