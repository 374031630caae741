extends "yard.gd"

var began := Time.get_ticks_usec()
