extends Node
## The conversation in progress: pages of text, and perhaps replies on the last one.

## A conversation began.
signal opened
## A new page is to be shown.
signal page_turned
## The conversation is over. [param reply] is null if none was asked for.
signal closed(reply: Reply)

## Whether a conversation is on screen.
var is_open := false
## The translated name of who is speaking.
var speaker := ""
## The [member Entity.id] of who is speaking.
var speaker_id := ""
## The translated text of this page.
var text := ""
## The replies that this page asks for.
var replies: Array[Reply] = []

var _pages: Array[String] = []
var _last_replies: Array[Reply] = []
var _chosen: Reply


## Has [param who] say [param lines]. Await it for the reply picked from [param options].
func say(who: Entity, lines: PackedStringArray, options: Array[Reply] = []) -> Reply:
	speaker = who.get_label()
	speaker_id = who.id
	_pages.assign(lines)
	_last_replies = options
	_chosen = null
	is_open = true
	opened.emit()
	_turn_page()
	return await closed


## Goes on to the next page, unless a reply is awaited.
func advance() -> void:
	if replies.is_empty():
		_turn_page()


## Answers with [param reply], one of [member replies].
func choose(reply: Reply) -> void:
	_chosen = reply
	_last_replies = []
	_pages.assign(reply.lines)
	_turn_page()


func _turn_page() -> void:
	replies = []
	if _pages.is_empty():
		is_open = false
		text = ""
		closed.emit(_chosen)
		return
	text = tr(_pages.pop_front())
	if _pages.is_empty():
		replies = _last_replies
	page_turned.emit()
