extends RefCounted
## What one press did.

var shift := Vector3.ZERO
## The last frame's movement while the key was down, and the movement after that.
var pace := 0.0
var coasted := 0.0
## The pace that it was tending to.
var top_pace := 0.0
## Whether it was still gathering speed at an even rate, so that its top pace is unknown.
var cut_short := false
## Whether it ran into something.
var bumped := false
var furthest := 0.0
var turned := 0.0
var held := 0
## The frames with movement while the key was down, and the frames until the player rested.
var moving := 0
var frames := 0
