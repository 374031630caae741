extends RefCounted
## One action, with every choice made. The twin of Order in core/skills.py.

var skill := ""
var target := ""
var label := ""
## [x, y], [x, y, z] or null.
var position: Variant = null
## After which it is cut off.
var frames := 0
var options: Dictionary = {}
## To try in this order, until one has an effect.
var keys: Array = []
## Those of them that are held down, not tapped.
var held: Array = []
