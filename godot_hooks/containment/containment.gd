extends Node
## Puts each HTTPRequest behind the proxy of http.gd as it enters the tree, and serves that proxy.

const PtHttp := preload("http.gd")


func _init(tree: SceneTree) -> void:
	name = "Containment"
	process_mode = PROCESS_MODE_ALWAYS
	tree.node_added.connect(_on_node_added)


func _process(_delta: float) -> void:
	PtHttp.serve()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		PtHttp.stop()


func _on_node_added(node: Node) -> void:
	if node is HTTPRequest:
		PtHttp.contain(node)
