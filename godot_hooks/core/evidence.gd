extends RefCounted
## What a skill noticed. It matches Evidence in core/skills.py, which explains each field.

var pressed: Array = []
var answered_by := ""
var paged := false
var repeated := false
var mashed := ""
var frames: Array = []
var taken_by := ""
var unwired := false
var focus := ""
var cut_at := 0

var lost_at: Array = []
var put_at: Array = []
var touched := ""
var passed_through := ""
var went: Array = []
var came: Array = []

var closest: Array = []
## A float, or null.
var gap: Variant = null
var blocker := ""
var blockers: Array = []
var searched_all := false
var may_yield := false
var leaps := false
var trap: Dictionary = {}
var ability: Dictionary = {}
var inside := ""
var falling := false
var footing: Array = []
var covered := 0.0

## A bool, or null.
var moves: Variant = null
var paused := false
var time_scale := 1.0
var hotspots := 0
var is_deaf := false
var texts: Array = []
var loops: Array = []
var trigger := ""
var flags: Array = []
var chart: Dictionary = {}
var destinations: Dictionary = {}

var inferred: Dictionary = {}
var mistakes: Array = []
var methods: Array = []
