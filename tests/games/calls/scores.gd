extends "../stand_ins/wait.gd"
## Posts a score to SCORES, with a node and then with a client, and goes on if both were answered.


func _wait() -> void:
	await _frames(1)
	var address := OS.get_environment("SCORES")
	var request: HTTPRequest = _add(HTTPRequest.new())
	request.request("http://%s/node?key=k3y" % address, [], HTTPClient.METHOD_POST, "9001")
	var answer: Array = await request.request_completed
	seen["node"] = answer[3].get_string_from_utf8()
	seen["client"] = _post_within_a_frame(address)
	while seen["client"] != 200:
		await _frames(1)


func _post_within_a_frame(address: String) -> int:
	var client := HTTPClient.new()
	client.connect_to_host(address.get_slice(":", 0), address.get_slice(":", 1).to_int())
	while client.get_status() in [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING]:
		client.poll()
	client.request(HTTPClient.METHOD_POST, "/client", [], "9001")
	while client.get_status() == HTTPClient.STATUS_REQUESTING:
		client.poll()
	return client.get_response_code()
