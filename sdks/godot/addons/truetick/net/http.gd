extends HTTPRequest
## One HTTP request, as a child of the node that makes it.

const Json := preload("../codec/json.gd")

## 0 if no answer came.
var status := 0
var body := PackedByteArray()


## The server's address with the scheme [param plain], or with its secure twin.
static func address(server: String, plain: String) -> String:
	var given := server.strip_edges()
	var is_secure := given.get_slice("://", 0).to_lower() in ["https", "wss"]
	# The server prints its socket's address too, and that gets pasted.
	var rest := given.get_slice("://", 1).trim_suffix("/").trim_suffix("/ws")
	return "%s%s://%s" % [plain, "s" if is_secure else "", rest]


func _init(parent: Node, tls: TLSOptions) -> void:
	timeout = 60.0
	# A map takes many frames at the usual 64 KiB in each.
	download_chunk_size = 1 << 20
	# A browser has unpacked the body already.
	accept_gzip = not OS.has_feature("web")
	process_mode = Node.PROCESS_MODE_ALWAYS
	if tls:
		set_tls_options(tls)
	parent.add_child(self)


## A GET, or with [param json] a POST. The node is freed at the end of the frame that answers.
func send(url: String, json: String = "", token: String = "") -> bool:
	var headers := PackedStringArray()
	if json:
		headers.append("Content-Type: application/json")
	if token:
		headers.append("Authorization: Bearer " + token.strip_edges())
	var method := HTTPClient.METHOD_POST if json else HTTPClient.METHOD_GET
	if request(url, headers, method, json) == OK:
		var reply: Array = await request_completed
		status = reply[1] if reply[0] == RESULT_SUCCESS else 0
		body = reply[3]
	queue_free()
	return status >= 200 and status < 300


## Empty unless the body is a JSON object.
func object() -> Dictionary:
	return Json.dictionary(Json.parse(body.get_string_from_utf8()))
