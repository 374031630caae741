extends Area2D

var target_scene := ""
