extends Node
## A proxy for the game's HTTP requests.
##
## It forwards requests to this machine, and refuses all others before their host is even looked up.
##
## It serves at the end of each frame, so that a refusal comes on the same frame in every run.

const PtNotes := preload("../core/notes.gd")
const PtShared := preload("../core/shared.gd")

const LOOPBACK := "127.0.0.1"
## If the game blocks for this long, as when it waits for an answer, a thread serves instead.
const BLOCKED_MSEC := 100

static var _server := TCPServer.new()
## Each has a connection to the "game", the "head" of its request, and later one to the "host".
static var _requests: Array[Dictionary] = []
static var _mutex := Mutex.new()
static var _thread := Thread.new()
static var _served_at := 0
static var _first_line := RegEx.create_from_string(
	"^(\\w+) (?:http://)?(\\[.*?\\]|[^/ ]+?):(\\d+)([/ ].*)\r\n"
)


func _init(tree: SceneTree) -> void:
	name = "Containment"
	process_mode = PROCESS_MODE_ALWAYS
	tree.node_added.connect(_on_node_added)


func _process(_delta: float) -> void:
	if _server.is_listening():
		_served_at = Time.get_ticks_msec()
		_serve()


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	_mutex.lock()
	_server.stop()
	_requests.clear()
	_mutex.unlock()
	if _thread.is_started():
		_thread.wait_to_finish()


func _on_node_added(node: Node) -> void:
	if node is HTTPRequest:
		contain(node)


## Sends the requests of an HTTPRequest or an HTTPClient through the proxy.
static func contain(sender: Object) -> void:
	_mutex.lock()
	if not _server.is_listening():
		_server.listen(0, LOOPBACK)
		_served_at = Time.get_ticks_msec()
		_thread.start(_serve_while_blocked)
	_mutex.unlock()
	sender.set_http_proxy(LOOPBACK, _server.get_local_port())
	sender.set_https_proxy(LOOPBACK, _server.get_local_port())


static func contain_client(client: HTTPClient, _file: int) -> HTTPClient:
	contain(client)
	return client


static func contain_request(request: HTTPRequest, _file: int) -> HTTPRequest:
	contain(request)
	return request


static func _serve_while_blocked() -> void:
	while _server.is_listening():
		OS.delay_msec(5)
		if Time.get_ticks_msec() - _served_at > BLOCKED_MSEC:
			_serve()


static func _serve() -> void:
	_mutex.lock()
	while _server.is_listening() and _server.is_connection_available():
		_requests.append({"game": _server.take_connection(), "head": PackedByteArray()})
	_requests = _requests.filter(_advance)
	_mutex.unlock()


## Moves a request's data along, and returns whether the request is still open.
static func _advance(request: Dictionary) -> bool:
	if not _is_open(request.game):
		return false
	if request.has("host"):
		return _forward(request.game, request.host) and _forward(request.host, request.game)
	request.head += _read(request.game)
	var head: String = request.head.get_string_from_ascii()
	var found := _first_line.search(head)
	if found == null or not "\r\n\r\n" in head:
		return not "\r\n\r\n" in head
	var host := found.get_string(2).trim_prefix("[").trim_suffix("]")
	if not _is_this_machine(host):
		# Only the host is logged, because the path and the headers may contain a secret.
		PtNotes.add("network", "A request to %s:%s was refused." % [host, found.get_string(3)])
		return false
	PtShared.needs_real_time = true
	request.host = _connection_to(host, found.get_string(3).to_int())
	if not _is_open(request.host):
		return false
	if found.get_string(1) == "CONNECT":
		return request.game.put_data("HTTP/1.1 200 OK\r\n\r\n".to_ascii_buffer()) == OK
	var without_host: PackedByteArray = request.head.slice(found.get_start(4))
	return request.host.put_data((found.get_string(1) + " ").to_ascii_buffer() + without_host) == OK


static func _is_this_machine(host: String) -> bool:
	var is_loopback := host.is_valid_ip_address() and host.begins_with("127.")
	return is_loopback or host.to_lower() in ["localhost", "::1"]


static func _connection_to(host: String, port: int) -> StreamPeerTCP:
	var peer := StreamPeerTCP.new()
	for address: String in [LOOPBACK, "::1"] if host.to_lower() == "localhost" else [host]:
		peer.connect_to_host(address, port)
		while peer.poll() == OK and peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
			OS.delay_usec(200)
		if _is_open(peer):
			break
		peer.disconnect_from_host()
	return peer


static func _forward(from: StreamPeerTCP, to: StreamPeerTCP) -> bool:
	return _is_open(from) and _is_open(to) and to.put_data(_read(from)) == OK


static func _read(peer: StreamPeerTCP) -> PackedByteArray:
	return peer.get_partial_data(maxi(peer.get_available_bytes(), 0))[1]


static func _is_open(peer: StreamPeerTCP) -> bool:
	peer.poll()
	return peer.get_status() == StreamPeerTCP.STATUS_CONNECTED
