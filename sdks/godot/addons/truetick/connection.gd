class_name TruetickConnection
extends TruetickSignals
## Logging in, and staying connected. Use [Truetick], which builds on this.

## [param cause] is null unless a connection was lost.
signal status_changed(status: Status, cause: TruetickOutcome)

enum Status { CLOSED, CONNECTING, ONLINE, RECONNECTING }
## In relay mode the server sends orders, and the SDK walks them. Both look the same to a game.
enum Sync { SNAPSHOT, RELAY }
## A lean stream leaves out what few games read, such as the stamps of intents.
enum Verbosity { LEAN, FULL }

const Decoder := preload("codec/decoder.gd")
const Encoder := preload("codec/encoder.gd")
const Http := preload("net/http.gd")
const Json := preload("codec/json.gd")
const Link := preload("net/link.gd")

const _ROUND_TRIPS_KEPT := 5
const _CLOSE_REASONS := {
	1002: "protocol_error",
	1009: "too_large",
	1012: "restarting",
	1013: "unavailable",
	4001: "replaced",
	4003: "bad_token",
	4004: "kicked",
	4008: "too_slow",
	4029: "rate_limited",
}

## With [code]https://[/code] or [code]wss://[/code], all traffic uses TLS.
@export var server := "http://127.0.0.1:3000"
## A new character's name.
@export var player_name := ""
@export var sync_mode := Sync.SNAPSHOT
@export var verbosity := Verbosity.LEAN
## For how long to try again after a connection is lost. 0 never reconnects.
@export var reconnect_seconds := 600.0

## Logs in as a character. Without one, the player is a new guest, whose token is then put here.
var token := ""
## For tokens that soon expire, as JWTs do: it is awaited for a String before each connection.
## An empty one means that the player has signed out, and null that it is worth asking again.
var get_token := Callable()
## To trust a certificate of your own. A browser export ignores it.
var tls_options: TLSOptions
var status := Status.CLOSED
var stats := TruetickStats.new()

var _link := Link.new()
var _decoder := Decoder.new()
var _client_id := Crypto.new().generate_random_bytes(16).hex_encode()
var _bytes := 0
var _round_trips: Array[float] = []
var _beat_at := 0.0
## The kick or ban that came before a close, whose frame has room for only part of it.
var _expulsion: TruetickFault


func _init() -> void:
	# A paused game that stopped reading would be dropped by the server.
	process_mode = Node.PROCESS_MODE_ALWAYS
	# So that other nodes draw this frame's news.
	process_priority = -100
	_link.attempt_due.connect(_dial)
	_link.lost.connect(_lose)


## Makes an account. If [member token] is a guest's, that character is kept. Like the next three,
## when it succeeds it replaces [member token] and closes the connection.
func register(username: String, password: String, character_name: String = "") -> TruetickAccount:
	var body := {"username": username, "password": password}
	if character_name:
		body["name"] = character_name
	return await _post("register", body, token)


func log_in(username: String, password: String) -> TruetickAccount:
	return await _post("login", {"username": username, "password": password}, "")


## Revokes every earlier token of the account.
func change_password(password: String, new_password: String) -> TruetickAccount:
	return await _post("password", {"password": password, "newPassword": new_password}, token)


## Revokes [member token]. A guest is given up for good.
func log_out() -> TruetickAccount:
	return await _post("logout", {}, token)


## A PNG, JPEG or WebP image of a map, or under the world's [code]art/[/code]. Null if it fails.
func fetch_image(path: String) -> Image:
	var bytes := await fetch_asset(path)
	var image := Image.new()
	if bytes.size() >= 2:
		match bytes.decode_u16(0):
			0x5089:
				image.load_png_from_buffer(bytes)
			0xD8FF:
				image.load_jpg_from_buffer(bytes)
			0x4952:
				image.load_webp_from_buffer(bytes)
	return null if image.is_empty() else image


## Any such file, such as [code]art/sprites.json[/code]. Empty if there is none.
func fetch_asset(path: String) -> PackedByteArray:
	var http := Http.new(self, tls_options)
	var url := Http.address(server, "http") + "/assets/" + path.uri_encode().replace("%2F", "/")
	return http.body if await http.send(url) else PackedByteArray()


## Leaves the world. Unanswered intents fail with the reason [code]closed[/code].
func close() -> void:
	_link.close()
	_set_status(Status.CLOSED, null)


func _now() -> float:
	return Time.get_ticks_usec() / 1e6


func _open() -> void:
	_link.give_up_after = reconnect_seconds
	_link.refreshes_token = get_token.is_valid()
	_link.open(_now())
	_set_status(Status.CONNECTING, null)


func _dial(attempt: int) -> void:
	if get_token.is_valid():
		var fresh: Variant = await get_token.call()
		if attempt != _link.attempt:
			return
		if fresh == null:
			_link.drop(Link.ABNORMAL, "get_token failed", _now())
			return
		# A player who has signed out must not come back as a guest.
		if not Json.text(fresh):
			_link.drop(Link.BAD_TOKEN, "get_token gave no token", _now())
			return
		token = fresh
	_decoder = Decoder.new()
	_expulsion = null
	var url := Http.address(server, "ws") + "/ws?v=2&codec=binary&client=" + _client_id
	url += "&sync=" + ("relay" if sync_mode == Sync.RELAY else "snapshot")
	url += "&verbosity=" + ("full" if verbosity == Verbosity.FULL else "lean")
	url += "&name=" + player_name.uri_encode()
	# A browser cannot set headers, and unlike a query, a subprotocol stays out of proxies' logs.
	var offer := "token." + token.strip_edges().uri_encode()
	var protocols := PackedStringArray(["truetick", offer] if token else [])
	_link.dial(url, protocols, tls_options, _now())


func _read_messages() -> Array:
	var messages := []
	for frame: PackedByteArray in _link.poll(_now()):
		_bytes += frame.size()
		messages.append_array(_decoder.decode(frame))
	return messages


func _send(message: Dictionary) -> bool:
	return _link.send(Encoder.encode(message))


## Once a second.
func _beat() -> void:
	var now := _now()
	stats.bytes_per_second = roundi(_bytes / (now - _beat_at))
	_bytes = 0
	_beat_at = now
	if status == Status.ONLINE:
		_send({"type": "ping", "payload": now})


func _receive_pong(pong: Dictionary) -> void:
	var taken := _now() - Json.number(pong.get("payload"))
	_round_trips.push_front(maxf(taken - Json.number(pong.get("heldMs")) / 1000.0, 0.0))
	_round_trips.resize(mini(_round_trips.size(), _ROUND_TRIPS_KEPT))
	stats.round_trip = _round_trips.min()


## The codec has state, so only a new connection mends a stream that could not be read.
func _reject(fault: String) -> void:
	_decoder = Decoder.new()
	_link.drop(Link.PROTOCOL_ERROR, fault, _now())


func _lose(code: int, words: String, is_final: bool) -> void:
	var reason: String = _CLOSE_REASONS.get(code, "unreachable")
	var cause := TruetickOutcome.new(reason, words if words else reason.capitalize())
	if reason == "unreachable" and words.is_empty():
		cause.message = "no Truetick server answers at " + server
	if _expulsion:
		cause = TruetickOutcome.new(_expulsion.code, _expulsion.message)
	elif reason == "kicked" and words.begins_with("banned"):
		# Godot discards a message that comes together with the close.
		cause.reason = "banned"
	_set_status(Status.CLOSED if is_final else Status.RECONNECTING, cause)


func _set_status(next: Status, cause: TruetickOutcome) -> void:
	if next != status:
		status = next
		_on_status(cause)
		status_changed.emit(next, cause)


## For the session, which must be up to date before any listener hears of a status.
func _on_status(_cause: TruetickOutcome) -> void:
	set_process_internal(status != Status.CLOSED)


func _fetch_json(path: String) -> Dictionary:
	var http := Http.new(self, tls_options)
	return http.object() if await http.send(Http.address(server, "http") + path) else {}


func _post(route: String, body: Dictionary, bearer: String) -> TruetickAccount:
	var http := Http.new(self, tls_options)
	var url := Http.address(server, "http") + "/api/accounts/" + route
	await http.send(url, Json.stringify(body), bearer)
	var account := TruetickAccount.new(http)
	if account.success:
		token = account.token
		# Or a reconnect would come back as another character, and send it this one's intents.
		close()
	return account
