extends "suite.gd"
## The socket against a mock on loopback, under a virtual clock.

const Link := preload("res://addons/truetick/net/link.gd")

var _link := Link.new()
var _finals: Array[bool] = []
var _frames := []


func _init() -> void:
	_link.lost.connect(_note_loss)


func test_a_megabyte_at_once_loses_nothing() -> void:
	var mock := WebSocketPeer.new()
	mock.outbound_buffer_size = 2 << 20
	await _connect(mock)
	var part := PackedByteArray()
	part.resize(16 << 10)
	for _index: int in 64:
		mock.send(part)
	await until(func() -> bool: return _exchange(mock) and _frames.size() == 64, "every part comes")


func test_a_restart_is_no_protocol_error() -> void:
	var mock := WebSocketPeer.new()
	var stream := await _connect(mock)
	var codes := heard(_link.lost)
	# A close frame with the code 1012, which Godot's own close() would not send.
	stream.put_data(PackedByteArray([0x88, 2, 1012 >> 8, 1012 & 0xFF]))
	await until(func() -> bool: return not _link.poll(0.0) and codes, "it closes")
	check(codes == [1012] or codes == [1013], "the codes %s" % [codes])


func test_silence_is_retried_until_the_time_is_up() -> void:
	var attempts := heard(_link.attempt_due)
	_link.give_up_after = 60.0
	_link.open(0.0)
	_link.mark_online()
	for tenth: int in 2000:
		_link.poll(tenth / 10.0)
	check(attempts.size() >= 6 and attempts.size() <= 8, "%d attempts" % attempts.size())
	same([_finals.size(), _finals.count(true), _finals[-1]], [attempts.size(), 1, true], "losses")


func test_a_suspended_game_keeps_its_connection() -> void:
	_link.open(0.0)
	_link.poll(0.0)
	_link.poll(3600.0)
	same(_finals, [], "losses")


func test_a_refused_token_is_refreshed_once() -> void:
	_link.refreshes_token = true
	_link.mark_online()
	_link.drop(Link.BAD_TOKEN, "", 0.0)
	_link.drop(Link.BAD_TOKEN, "", 1.0)
	same(_finals, [false, true], "losses")


func _connect(mock: WebSocketPeer) -> StreamPeerTCP:
	var listener := TCPServer.new()
	listener.listen(0, "127.0.0.1")
	_link.dial("ws://127.0.0.1:%d/ws" % listener.get_local_port(), [], null, 0.0)
	await until(func() -> bool: return listener.is_connection_available(), "it connects")
	var stream := listener.take_connection()
	mock.accept_stream(stream)
	await until(_exchange.bind(mock), "it opens")
	return stream


## Whether both ends are open.
func _exchange(mock: WebSocketPeer) -> bool:
	mock.poll()
	_frames.append_array(_link.poll(0.0))
	var states := [mock.get_ready_state(), _link._socket.get_ready_state()]
	return states == [WebSocketPeer.STATE_OPEN, WebSocketPeer.STATE_OPEN]


func _note_loss(_code: int, _reason: String, is_final: bool) -> void:
	_finals.append(is_final)
