extends RefCounted
## One action that Python asks for, with every choice made. It matches Order in core/skills.py.

var skill := ""
var target := ""
var label := ""
## [x, y], [x, y, z] or null.
var position: Variant = null
## The time limit of the action.
var frames := 0
var options: Dictionary = {}
## The keys to try, in order, until one has an effect.
var keys: Array = []
## The keys among those that are held down instead of tapped.
var held: Array = []
