extends StaticBody2D

var locked := true
