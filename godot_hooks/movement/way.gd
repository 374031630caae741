extends RefCounted
## The base of the ways of getting about that are neither walks nor jumps, such as ladders.
##
## A way offers links from the places that the search reaches, and takes the player over one. The
## search treats a link as any other edge, so one route can combine them all.

const PtActor := preload("actor.gd")
const PtBody := preload("body.gd")
const PtGait := preload("gait.gd")
const PtGoal := preload("goal.gd")
const PtGround := preload("ground.gd")
const PtLattice := preload("lattice.gd")
const PtSteering := preload("steering.gd")

## A ladder, lift or shore that has failed this often in one journey is dropped.
const MOST_FAILURES := 2


class PtLink:
	var way: RefCounted
	## What it is made by. Failures are counted for this.
	var source: Variant
	var from: Vector3
	var to: Vector3
	## Where the player gets on.
	var via: Vector3
	var cost: float
	var begins_with_a_jump := false
	## Whatever else its way needs to cross it.
	var details := []
	## Whether it ends where the player cannot stay, as on a moving deck.
	var is_perch := false


var _actor: PtActor
var _gait: PtGait
var _ground: PtGround
var _body: PtBody
var _failures := {}


func _init(actor: PtActor, gait: PtGait, ground: PtGround) -> void:
	_actor = actor
	_gait = gait
	_ground = ground
	_body = ground.body


## Looks at the level before a search. Returns whether it has any links to offer.
func survey() -> bool:
	return false


## The links from a place that may be worth testing. It is asked again, with
## [param _at_rim], if a walk turns out to end there.
func links(_from: Vector3, _at_rim: bool, _search: PtLattice, _goal: PtGoal) -> Array[PtLink]:
	return []


## The dear part of the test, which is left until the link is the most promising edge.
func solve(_link: PtLink) -> bool:
	return true


## Takes the player over a link, from its start.
func cross(_link: PtLink, _steering: PtSteering) -> void:
	await _actor.frame


func note_failure(link: PtLink) -> void:
	_failures[link.source] = _failures.get(link.source, 0) + 1
	_ground.misses.append([link.from, link.to])
	_ground.has_dropped_links = _ground.has_dropped_links or _is_dropped(link.source)


func _is_dropped(source: Variant) -> bool:
	return _failures.get(source, 0) >= MOST_FAILURES


## Getting on from afar is what goes wrong, so that costs more than walking up first.
func _link(source: Variant, from: Vector3, via: Vector3, to: Vector3) -> PtLink:
	var link := PtLink.new()
	link.way = self
	link.source = source
	link.from = from
	link.via = via
	link.to = to
	link.cost = from.distance_to(via) * 3.0 + via.distance_to(to) * 1.5 + _ground.cell * 8.0
	for miss: Array in _ground.misses:
		if from.distance_to(miss[0]) < _ground.cell and to.distance_to(miss[1]) < _ground.cell:
			link.cost += _ground.cell * 12.0
	return link
