extends "playback_component.gd"
## Plays one recorded step: for each of its parts it waits until the game is ready, aims, gives the
## input and looks for its effect. Then it waits for the step's checks.
##
## Invariants:
## - While the game is as it was in the recording, no frame is added and no input is changed.
## - Input is given again only if nothing at all came of it.
## - Each wait ends when nothing new has shown for the step's patience.

const PtAiming := preload("aiming.gd")
const PtDeviceParts := preload("device_parts.gd")
const PtPartPlayer := preload("part_player.gd")
const PtReadiness := preload("readiness.gd")
const PtSteering := preload("steering.gd")
const PtWaiting := preload("waiting.gd")

const SKIPPED := "skipped"
## How long the game gets to be ready for a press that may be left out, and for dialogue to open.
const OPTIONAL_FRAMES := 120
const DIALOGUE_FRAMES := 600
## A part is taken to be needless only after nothing new has shown for so long.
const NEEDLESS_AFTER := 180
const FIRST_RETRY_FRAMES := 90
## How often a press is given whose effect was never plain to see.
const DOUBTFUL_TRIES := 3
## How long the variables get to change as they did, while nothing new shows.
const VARIABLES_FRAMES := 300
const MOST_REPEATS := 200
## Places were recorded to two decimals.
const NEAR_ENOUGH := 0.01

## The twin of Played in model/parts.py.
var report := {}

var _waiting: PtWaiting
var _steering: PtSteering
var _readiness: PtReadiness
var _aiming: PtAiming
var _parts: PtPartPlayer
var _target: Variant
var _before := []
var _roles_before := []
var _has_taken := false
var _is_dropping := false
## Whether the dialogue that is under way has gone otherwise than it was recorded.
var _has_left_out_pages := false
## What had changed by the end of the step, when it was recorded.
var _outcome := {}
## What seemed to go wrong with a part whose effect was never plain. It counts if a check fails.
var _suspected_miss := ""
## The parts that were last done over and over, as in a fight.
var _cycle: Array = []
## For how long nothing new must have shown before each press or walk.
var _rest := 0


func _init(actor: PtActor, probes: PtProbes) -> void:
	_actor = actor
	_probes = probes
	_input = PtInputPlayer.new(actor)
	_waiting = PtWaiting.new(self)
	_steering = PtSteering.new(self, _waiting)
	_readiness = PtReadiness.new(self, _waiting)
	_aiming = PtAiming.new(self, _steering)
	_parts = PtPartPlayer.new(self, _steering, _aiming)


## Takes what run/playback/recorded_steps.py sends.
func play(step: Dictionary) -> void:
	PtDeviceParts.adapt(step)
	report = {"part": 0}
	_parts.has_drifted = false
	_parts.has_strayed = false
	_parts.has_waited_out = false
	_parts.may_be_early = step.get("may_be_early", false)
	_suspected_miss = ""
	_outcome = {}
	_probes.know_avatars(step["avatars"])
	_waiting.dialogues = step["dialogues"]
	_waiting.patience = step["patience"]
	_input.actions = step["actions"]
	_aiming.is_verbatim = step.get("is_verbatim", false)
	_rest = step.get("rest", 0)
	var parts: Array = step["parts"]
	for part: Dictionary in parts:
		_outcome = part.get("outcome", _outcome)
	var miss := ""
	var next := 0
	for index: int in parts.size():
		report["part"] = index
		while next < parts.size() and (next <= index or parts[next].get("is_optional")):
			next += 1
		miss = await _play_part(parts[index], parts[next] if next < parts.size() else step["next"])
		if miss:
			break
		_cycle = parts[index].get("cycle", _cycle)
	miss = miss if miss else await _await_checks()
	if miss:
		_parts.let_go()
		report.merge({"miss": miss, "cover": _aiming.cover}, true)
	else:
		await _await_variables(step["variables"], step["next"])
	report.merge({"has_drifted": _parts.has_drifted, "has_strayed": _parts.has_strayed})
	report["has_waited_out"] = _parts.has_waited_out
	report["differences"] = _readiness.differences(step["variables"])


func _play_part(part: Dictionary, next: Dictionary) -> String:
	var is_optional: bool = part.get("is_optional", false)
	# The recording looked at each press too, and may have seen what showed only until then.
	_probes.checks.look()
	if _rest and part["kind"] != "page" and not (part.get("goes_on") or part.has("held")):
		await _waiting.until_still(_rest, part.get("dialogue", []))
	if _has_left_out_pages and not part.has("dialogue"):
		_has_left_out_pages = false
		await _waiting.until_dialogue_is_over()
		if _waiting.waited() > 0:
			await _settle(part)
	var obstacle := await _get_ready(part, next)
	_is_dropping = is_optional and obstacle != ""
	_has_left_out_pages = _has_left_out_pages or (_is_dropping and part["kind"] == "page")
	if obstacle:
		_parts.let_go()
		if obstacle == SKIPPED and not is_optional:
			report["was_skipped"] = true
		return "" if is_optional or obstacle == SKIPPED else obstacle
	_cycle = _cycle if is_optional or _is_a_bare_click(part) else []
	_before = _readiness.state_for(part.get("effect", {}), _target)
	_roles_before = _waiting.seen.keys()
	if not _is_on_a_button(part) and part["kind"] != "idle":
		_waiting.note_standing_words()
	_has_taken = not _readiness.can_be_seen(part.get("effect", {}), _target)
	# What lies at a bare position may be something else on another screen.
	var is_bare: bool = _is_a_bare_click(part) or not part.get("onto", {"node": {}}).has("node")
	if is_bare and not is_optional and not _looks_as_recorded(part):
		_parts.has_drifted = true
	var scenes := _probes.scenes()
	var target_at: Variant = PtPlaces.position_of(_target)
	var miss := await _parts.play(part, _takes.bind(part))
	if miss:
		return "" if is_optional else miss
	var is_over := func() -> bool:
		return _is_elsewhere(scenes) or _target == null or (part.has("effect") and _takes(part))
	if part["kind"] == "walk" and target_at != null and not is_over.call():
		await _aiming.go_after(part, _target, target_at, is_over)
	return "" if _takes(part) else await _try_again(part, next)


## Gives "", SKIPPED or what stood in the way for too long.
func _get_ready(part: Dictionary, next: Dictionary) -> String:
	_waiting.begin()
	_waiting.look()
	var obstacle := _readiness.obstacle(part)
	_target = _readiness.target
	_note_a_new_name(part)
	var is_as_recorded := _looks_as_recorded(part) and obstacle != "hidden"
	var goes_on: bool = part.get("goes_on", false) and _parts.is_unbroken and obstacle != "elsewhere"
	if (is_as_recorded and _aiming.is_aimed(part, _target)) or goes_on:
		return ""
	if part["kind"] == "page":
		return await _await_page(part, next)
	if part.has("prompts") and not _is_prompted(part):
		while not _is_prompted(part) and _waiting.waited() < DIALOGUE_FRAMES:
			await _waiting.go_on()
		obstacle = await _settle(part)
	return await _await_target(part, next, obstacle)


## The labels that asked for a key may have other names now. Then as many others have come to show.
func _is_prompted(part: Dictionary) -> bool:
	var came := _waiting.seen.keys().filter(func(it: String) -> bool: return not it in _roles_before)
	return _waiting.seen.keys().any(part["prompts"].has) or came.size() >= part["prompts"].size()


func _await_target(part: Dictionary, next: Dictionary, obstacle: String) -> String:
	var repeats := 0
	while true:
		if obstacle.is_empty():
			_note_a_new_name(part)
			obstacle = await _aiming.aim(part, _target, _is_elsewhere.bind(_probes.scenes()))
			# A menu often takes the focus only once it has faded in.
			var is_early := obstacle == "unfocused" and _probes.focused() == null
			if obstacle in ["", "blocked", "held", "unfocused"] and not is_early:
				break
		if _gives_up(part, obstacle) or _is_needless(part, next):
			return SKIPPED
		if _waiting.is_over():
			break
		_input.hold_only([])
		if _cycle and repeats < MOST_REPEATS and not part.get("is_optional"):
			await _repeat(_cycle[repeats % _cycle.size()])
			repeats += 1
		await _waiting.go_on()
		obstacle = await _settle(part)
	return _readiness.lack(part) if obstacle == "dialogue" and _readiness.lack(part) else obstacle


func _note_a_new_name(part: Dictionary) -> void:
	if _probes.nodes.is_renamed and _target != null and part.has("outcome"):
		report["renamed"] = _probes.nodes.describe(_target)


## A person waited a moment before they pressed, and the game may need that.
func _settle(part: Dictionary) -> String:
	var obstacle := _readiness.obstacle(part)
	for _look: int in int(part.get("pause", 0)) / PtWaiting.LOOK_FRAMES:
		if obstacle:
			break
		await _waiting.go_on(false)
		obstacle = _readiness.obstacle(part)
	_target = _readiness.target
	return obstacle


## A page is turned as recorded while the words are the same. Other pages are left to the waiting.
func _await_page(part: Dictionary, next: Dictionary) -> String:
	while not _is_dropping and _waiting.dialogue().is_empty() and _waiting.waited() < DIALOGUE_FRAMES:
		if _is_on_a_button(next) and _readiness.is_due(next):
			break
		await _waiting.go_on()
	var words := "\n".join(_waiting.words_of(part.get("dialogue", [])))
	if words.md5_text().left(8) != part.get("words") or _waiting.questions():
		return SKIPPED
	_target = _readiness.target
	return await _aiming.aim(part, _target, Callable()) if part.has("spot") else ""


## An optional part is waited for while dialogue goes on, unless it was only a press too many.
func _gives_up(part: Dictionary, obstacle: String) -> bool:
	var has_waited := _is_dropping or _waiting.waited() >= OPTIONAL_FRAMES
	var is_spare: bool = _is_dropping and part.has("is_spare") and not part.has("path")
	var may_come := not is_spare and (obstacle == "dialogue" or _waiting.is_paging())
	return part.get("is_optional", false) and has_waited and not may_come


## Whether the game has gone on without a part that cannot be done.
func _is_needless(part: Dictionary, next: Dictionary) -> bool:
	var lack := _readiness.lack(part)
	if _is_a_bare_click(part) and _waiting.dialogue() and _waiting.questions():
		var is_answered_next := _readiness.is_due(next) and _is_on_a_button(next)
		var is_aimless: bool = lack == "elsewhere" or part["spot"].has("is_backdrop")
		return is_answered_next or (is_aimless and _probes.checks.have_passed())
	if not lack in ["absent", "hidden", "elsewhere"] or not _probes.checks.have_passed():
		return false
	var scenes: Array = part.get("effect", {}).get("scenes", _outcome.get("scenes", []))
	if lack == "elsewhere" and scenes and _readiness.has_come_about({"scenes": scenes}):
		return true
	if _waiting.frames_without_news() < NEEDLESS_AFTER:
		return false
	var outcome: Dictionary = part.get("outcome", {})
	# A chest that is hidden, and gave nothing that can be looked up, may still be needed.
	var has_evidence: bool = not outcome.is_empty() or not part.has("at")
	var is_next_due := _readiness.is_due(next) if next else not _probes.checks.results.is_empty()
	return has_evidence and is_next_due and _readiness.has_come_about(outcome)


func _repeat(part: Dictionary) -> void:
	var is_ready := _readiness.obstacle(part).is_empty()
	_target = _readiness.target
	if is_ready and (await _aiming.aim(part, _target, func() -> bool: return false)).is_empty():
		_has_taken = true
		_parts.has_drifted = _parts.has_drifted or _is_a_bare_click(part)
		await _parts.play(part, _takes.bind(part))


## Whether anything has come of the part.
func _takes(part: Dictionary) -> bool:
	if not _has_taken:
		_waiting.look()
		_has_taken = _readiness.state_for(part["effect"], _target) != _before
	return _has_taken


## The game may not have been listening yet, or the target may have walked off.
func _try_again(part: Dictionary, next: Dictionary) -> String:
	var is_plain: bool = part["effect"].get("is_plain", false)
	var began := _actor.now()
	var is_in_the_world := _target != null and not _target is Control
	var pause := FIRST_RETRY_FRAMES
	var miss := ""
	_parts.let_go()
	for turn: int in MOST_REPEATS if is_plain else DOUBTFUL_TRIES:
		for _look: int in pause / PtWaiting.LOOK_FRAMES:
			await _waiting.go_on(false)
			if _takes(part):
				return ""
		if _actor.now() - began > _waiting.patience:
			break
		pause = mini(pause * 2, DIALOGUE_FRAMES)
		miss = await _do_again(PtAiming.varied(part, turn) if is_in_the_world else part, next)
		if miss == SKIPPED or _takes(part):
			return ""
		if miss:
			break
	var aim := PtReadiness.aim_of(part)
	var is_lost := not aim.is_empty() and _probes.nodes.find(aim) == null
	_suspected_miss = miss if miss else "absent" if is_lost else "no effect"
	_parts.has_drifted = _parts.has_drifted or part.has("takes_luck")
	return _suspected_miss if is_plain else ""


func _do_again(part: Dictionary, next: Dictionary) -> String:
	if part["kind"] == "walk":
		var ends := [_aiming.place_for(part, _target), PtPlaces.position_of(_target)]
		var miss := await _steering.follow(ends.slice(0, 1), [], _takes.bind(part))
		if miss.is_empty() and ends[1] != null and not _takes(part):
			await _steering.follow(ends.slice(1), [], _takes.bind(part))
		return miss
	# The dialogue that showed in the recording may have more pages now.
	if _waiting.dialogue():
		await _waiting.go_on()
	var again := part.merged({"fingerprint": "", "is_again": true}, true)
	var obstacle := await _get_ready(again, next)
	if obstacle.is_empty() and part.has("at") and not part.has("spot"):
		await _come_as_near(_aiming.place_for(part, _target), PtPlaces.position_of(_target))
	_before = _readiness.state_for(part["effect"], _target)
	return obstacle if obstacle else await _parts.play(part, _takes.bind(part))


## A press may have been recorded at the very edge of its target's reach.
func _come_as_near(recorded: Variant, target: Variant) -> void:
	var is_near := func() -> bool:
		return _steering.distance_to(target) <= recorded.distance_to(target) + NEAR_ENOUGH
	if typeof(target) == typeof(recorded) and not is_near.call():
		await _steering.follow([target], [], is_near)


func _await_checks() -> String:
	_probes.checks.look()
	_waiting.begin()
	var repeats := 0
	while not _probes.checks.have_passed():
		if _waiting.is_over():
			return _suspected_miss if _suspected_miss else "check"
		_parts.let_go()
		if _cycle and repeats < MOST_REPEATS:
			await _repeat(_cycle[repeats % _cycle.size()])
			repeats += 1
		await _waiting.go_on()
	return ""


## Nothing on screen may tell that the game is still busy with a step, but its variables do.
func _await_variables(variables: Dictionary, next: Dictionary) -> void:
	_waiting.begin()
	while not (next.get("goes_on") or _readiness.has_come_about({"variables": variables})):
		if _waiting.frames_without_news() > VARIABLES_FRAMES or _waiting.is_over():
			return
		_input.hold_only([])
		await _waiting.go_on(not _waiting.dialogue(next.get("dialogue", [])).is_empty())


func _looks_as_recorded(part: Dictionary) -> bool:
	return _probes.fingerprint(_waiting.seen) == part.get("fingerprint")


func _is_elsewhere(scenes: Array) -> bool:
	return _probes.scenes() != scenes


static func _is_on_a_button(part: Dictionary) -> bool:
	return PtReadiness.aim_of(part).get("is_button", false)


static func _is_a_bare_click(part: Dictionary) -> bool:
	var spot: Dictionary = part.get("spot", {})
	return spot and not part.has("path") and (not spot.has("node") or spot.has("is_backdrop"))
