extends RefCounted
## A WebSocket that says when to dial again. It is polled, and time is an argument.

## The owner should call [method dial] or [method drop], with this number.
signal attempt_due(attempt: int)
## After a final loss there are no more attempts.
signal lost(code: int, reason: String, is_final: bool)

const PROTOCOL_ERROR := 1002
const ABNORMAL := 1006
const UNAVAILABLE := 1013
const BAD_TOKEN := 4003
const FINAL_CODES: Array[int] = [1009, 4001, BAD_TOKEN, 4004, 4029]
const FIRST_DELAY_SECONDS := 0.25
const MAX_DELAY_SECONDS := 5.0
const DELAY_GROWTH := 1.6
const SILENCE_SECONDS := 10.0
## Godot's own 64 KiB would drop part of a crowd's full snapshot, or of what comes during a pause.
const INBOUND_BYTES := 8 << 20
const OUTBOUND_BYTES := 1 << 20
const QUEUED_PACKETS := 1 << 15

var give_up_after := 600.0
## Whether each attempt has a fresh token.
var refreshes_token := false
## Changes whenever an attempt or a connection ends, so that late news of it can be told apart.
var attempt := 0

var _socket: WebSocketPeer
var _is_trying := false
var _retry_at := INF
var _polled_at := 0.0
var _silence := 0.0
var _failures := 0
var _was_token_refused := false
## Until it has been online, the first failure is final.
var _lost_at := -INF


func open(now: float) -> void:
	close()
	_failures = 0
	_lost_at = -INF
	_retry_at = now


func dial(url: String, protocols: PackedStringArray, tls: TLSOptions, now: float) -> void:
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = INBOUND_BYTES
	_socket.outbound_buffer_size = OUTBOUND_BYTES
	_socket.max_queued_packets = QUEUED_PACKETS
	_socket.supported_protocols = protocols
	if _socket.connect_to_url(url, tls) != OK:
		drop(ABNORMAL, "", now)


## The frames that have come. A loss is told only once those before it were taken.
func poll(now: float) -> Array[PackedByteArray]:
	# A long frame counts little, which forgives a game that was itself suspended.
	_silence += minf(now - _polled_at, 1.0)
	_polled_at = now
	if now >= _retry_at:
		_retry_at = INF
		_silence = 0.0
		_is_trying = true
		attempt_due.emit(attempt)
	var frames: Array[PackedByteArray] = []
	if _socket:
		_socket.poll()
		while _socket.get_available_packet_count() > 0:
			frames.append(_socket.get_packet())
	if frames:
		_silence = 0.0
	elif _socket and _socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		var code := _socket.get_close_code()
		var reason := _socket.get_close_reason()
		# Outside a browser Godot does not know the codes 1012 and 1013, and gives this for both.
		if code == PROTOCOL_ERROR and reason == "Protocol error":
			drop(UNAVAILABLE, "the server is restarting or full", now)
		else:
			drop(code if code > 0 else ABNORMAL, reason, now)
	elif _is_trying and _silence > SILENCE_SECONDS:
		drop(ABNORMAL, "", now)
	return frames


## Only a connection that delivered state resets the delays: a full server accepts, then closes.
func mark_online() -> void:
	_failures = 0
	_was_token_refused = false
	_lost_at = INF


## False when there is no open socket.
func send(frame: PackedByteArray) -> bool:
	var is_open := _socket and _socket.get_ready_state() == WebSocketPeer.STATE_OPEN
	return is_open and _socket.send(frame) == OK


func drop(code: int, reason: String, now: float) -> void:
	close()
	# A token may have expired on its way, so a fresh one gets one more try.
	var may_refresh := code == BAD_TOKEN and refreshes_token and not _was_token_refused
	_was_token_refused = code == BAD_TOKEN
	_lost_at = minf(_lost_at, now)
	var is_final := (code in FINAL_CODES and not may_refresh) or now - _lost_at >= give_up_after
	if not is_final:
		var delay := minf(FIRST_DELAY_SECONDS * DELAY_GROWTH ** _failures, MAX_DELAY_SECONDS)
		_retry_at = now + delay * randf_range(0.5, 1.0)
		_failures += 1
	lost.emit(code, reason, is_final)


func close() -> void:
	if _socket:
		_socket.close()
		_socket.poll()
	_socket = null
	_is_trying = false
	_retry_at = INF
	attempt += 1
