extends Truetick
## A game whose clock, socket and HTTP are a test's.

var time := 100.0
var sent: Array[Dictionary] = []

var _inbox: Array[PackedByteArray] = []
var _maps: Dictionary


func _init(maps: Dictionary) -> void:
	super()
	_maps = maps


## As if a socket had just opened.
func begin() -> void:
	_decoder = Decoder.new()
	_view.is_relay = sync_mode == Sync.RELAY
	_link.mark_online()
	_set_status(Status.RECONNECTING, null)


func feed(frame: PackedByteArray) -> void:
	_inbox.append(frame)
	_poll()


func feed_json(message: Dictionary) -> void:
	var body := JSON.stringify(message).to_utf8_buffer()
	feed(PackedByteArray([0, 1, body.size() & 0x7F | 0x80, body.size() >> 7]) + body)


func refuse(id: String, code: String) -> void:
	feed_json({"type": "error", "payload": {"code": code, "clientIntentId": id}})


func sent_ids() -> Array:
	return sent_of("intent").map(func(it: Dictionary) -> String: return it["clientIntentId"])


func sent_of(type: String) -> Array:
	return sent.filter(func(message: Dictionary) -> bool: return message["type"] == type)


func _now() -> float:
	return time


func _read_messages() -> Array:
	return _decoder.decode(_inbox.pop_front()) if _inbox else []


func _send(message: Dictionary) -> bool:
	sent.append(message)
	return true


func _fetch_json(path: String) -> Dictionary:
	if path != "/api/content":
		return _maps.get(path.get_file().uri_decode(), {})
	var bolt := {"range": 5, "cooldownSeconds": 2, "projectile": {"speed": 10, "radius": 0.1}}
	return {"contentHash": _view.content_hash, "skills": {"test-bolt": bolt}}
