extends RefCounted
## What a skill works with: the hands, the player, and the passing of frames.
##
## A skill is a coroutine. When its action is interrupted, [member frame] never fires again and
## every key is released, so a skill needs no clean-up of its own.

## Something worked out about the game, or noticed in it, for the log.
signal noted(topic: String, text: String)
## Emitted during long work within one frame, so that it is not taken for a hang.
signal worked

const PtHands := preload("hands.gd")
const FPS := 60
const TAP_FRAMES := 2

var tree: SceneTree
var hands: PtHands
## Await this to let one frame pass.
var frame: Signal
## The adapter's answers: see adapter/adapter.gd.
var adapter: RefCounted
## What is on screen and in the world: see senses/senses.gd.
var senses: RefCounted
## Takes the player to places: see motion/walker.gd.
var walker: RefCounted
## The player's node on this frame, or null.
var player: Node
## The adapter's controls(): a role such as "left" or "interact", and the action that plays it.
var controls: Dictionary = {}
## The adapter's settings(), which override what the hooks would infer.
var settings: Dictionary = {}
## The running skill's result, should the game move on before the skill returns one.
var if_interrupted: Dictionary = {}
## Set by a skill that must not be interrupted by a change of stage, area or mode.
var firm := false
## Set by a skill that needs its frames to pass at real speed.
var real_time := false


func _init(scene_tree: SceneTree) -> void:
	tree = scene_tree
	hands = PtHands.new(tree.root)


## Frames since launch.
func now() -> int:
	return Engine.get_process_frames()


func frames(count: int) -> void:
	for _passed: int in count:
		await frame


## Presses an action briefly, and lets the game see the release too.
func tap(action: String, held_frames := TAP_FRAMES) -> void:
	hands.hold(action)
	await frames(held_frames)
	hands.release(action)
	await frame


## Clicks at a point in the root viewport's coordinates.
func click(position: Vector2, button := "mouse:1", warp := false) -> void:
	hands.point(position, warp)
	await frame
	await tap(button, 1)
