extends RefCounted
## The connection to Python. It sends JSON messages, each preceded by its length in bytes.

const PtGameTime := preload("../core/game_time.gd")
const PtSecrets := preload("../core/secrets.gd")

const PULSE_MSEC := 500

var _peer := StreamPeerTCP.new()
var _events: Array[Dictionary] = []
var _last_sent := 0


func _init(port: int, token: String) -> void:
	_peer.connect_to_host("127.0.0.1", port)
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_usec(200)
	_peer.set_no_delay(true)
	_peer.put_data(token.to_utf8_buffer())


## Queues an event for the run's log, to be sent with the next message.
func report(kind: String, event: Dictionary) -> void:
	event["kind"] = kind
	event["frame"] = PtGameTime.frame()
	_events.append(event)


## Shows Python that the game has not hung, if nothing has been sent for a while.
func pulse() -> void:
	if Time.get_ticks_msec() - _last_sent >= PULSE_MSEC:
		send("pulse", {})


func send(type: String, message: Dictionary) -> void:
	message["type"] = type
	message["frame"] = PtGameTime.frame()
	message["events"] = _events
	_events = []
	if PtSecrets.masks or PtSecrets.unset:
		message = PtSecrets.hidden(message)
		message["secrets"] = {"masks": PtSecrets.masks, "unset": PtSecrets.unset}
	var body := JSON.stringify(message, "", false).to_utf8_buffer()
	var packet := PackedByteArray([0, 0, 0, 0])
	packet.encode_u32(0, body.size())
	_last_sent = Time.get_ticks_msec()
	if _peer.put_data(packet + body) != OK:
		_abandon()


## Returns the next command. The whole game is blocked until it arrives.
func receive() -> Dictionary:
	return JSON.parse_string(_read(_read(4).decode_u32(0)).get_string_from_utf8())


func _read(count: int) -> PackedByteArray:
	var answer := _peer.get_data(count)
	if answer[0] != OK:
		_abandon()
	return answer[1]


## Ends the game at once, because Python has gone and nothing else would stop it.
func _abandon() -> void:
	OS.kill(OS.get_process_id())
