extends CharacterBody2D

var hp := 3
