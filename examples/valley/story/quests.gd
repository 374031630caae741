extends Node
## The quest log: which stage the story is at, and what moves it on.

## The quest, its step or its counter changed.
signal changed
## The story reached an ending.
signal finished

## Every stage of the game.
var story: Story = load("res://story/main_story.tres")
## The stage in progress. Never null: the menus are stages too.
var current: Quest = story.quests[0]
## Whether the story has reached an ending.
var is_finished: bool:
	get:
		return not current.epilogue.is_empty()


## The quest called [param id], or null.
func find(id: String) -> Quest:
	for quest in story.quests:
		if quest.id == id:
			return quest
	return null


## Makes [param id] the stage in progress.
func begin(id: String) -> void:
	current = find(id)
	_begin_step(0)
	if is_finished:
		finished.emit()


## Tells the log that [param entity] was used, reached or defeated.
func report(entity: Entity, reply: Reply = null) -> void:
	if not current.wants(entity):
		return
	current.progress += 1
	if current.progress < current.step.count:
		changed.emit()
		return
	if current.step.flag:
		Flags.raise(current.step.flag)
	if current.step_index + 1 < current.steps.size():
		_begin_step(current.step_index + 1)
	elif reply and reply.next_quest:
		begin(reply.next_quest)
	else:
		begin(story.quests[story.quests.find(current) + 1].id)


## Plays the current step's scene with [param entity], or says why it has to wait.
func meet(entity: Entity) -> void:
	var step := current.step
	var obstacle := _find_obstacle()
	if obstacle:
		Dialogue.say(entity, [obstacle])
		return
	var reply: Reply = await Dialogue.say(entity, step.lines, step.replies)
	Inventory.exchange(step.needs, step.gives)
	report(entity, reply)


## The state to save.
func capture() -> Dictionary:
	return {
		"id": current.id,
		"step": current.step_index,
		"progress": current.progress,
		"day": current.day,
	}


## Restores saved state. An empty dictionary starts afresh.
func restore(data: Dictionary) -> void:
	current = find(data.get("id", story.first_quest))
	current.step_index = data.get("step", 0)
	current.progress = data.get("progress", 0)
	current.day = data.get("day", 0)


func _begin_step(index: int) -> void:
	current.step_index = index
	current.progress = 0
	current.day = Clock.day + current.step.wait_days if current.step.wait_days > 0 else 0
	changed.emit()


func _find_obstacle() -> String:
	if not Inventory.has_all(current.step.needs):
		return tr("You need: %s.") % Items.describe(current.step.needs)
	if Clock.day < current.day:
		return tr("Not yet. Come back on day %d.") % current.day
	if Clock.hour < current.step.hour:
		return tr("Not yet. Come back after %d:00.") % current.step.hour
	return ""
