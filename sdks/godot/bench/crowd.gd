extends SceneTree
## Times one snapshot of a crowd, from its bytes to the last signal:
## godot --headless --script bench/crowd.gd

const Encoder := preload("res://addons/truetick/codec/encoder.gd")
const ScriptedGame := preload("res://tests/scripted_game.gd")
const Tables := preload("res://addons/truetick/generated/tables.gd")

const WALKERS := 256
const TICKS := 2000

var _bits := PackedByteArray()
var _bit_count := 0


func _initialize() -> void:
	seed(1)
	for sync_mode: Truetick.Sync in [Truetick.Sync.SNAPSHOT, Truetick.Sync.RELAY]:
		_measure(sync_mode)
	quit()


func _measure(sync_mode: Truetick.Sync) -> void:
	var is_relay := sync_mode == Truetick.Sync.RELAY
	var game := ScriptedGame.new({"field": {"width": 4096, "height": 4096, "walls": "AA=="}})
	game.sync_mode = sync_mode
	game.begin()
	game.feed_json({"type": "welcome", "payload": {"playerId": "player-0"}})
	game.feed(_full_snapshot(is_relay))
	var plain: Array[int] = []
	var hashed: Array[int] = []
	var drawing: Array[int] = []
	for tick: int in TICKS:
		var frame := _delta(is_relay, tick % 10 == 0)
		game.time += 0.1
		var began := Time.get_ticks_usec()
		game.feed(frame)
		(hashed if tick % 10 == 0 else plain).append(Time.get_ticks_usec() - began)
		began = Time.get_ticks_usec()
		for entity: TruetickEntity in game.entities.values():
			game.position_of(entity)
		drawing.append(Time.get_ticks_usec() - began)
	assert(game.status == Truetick.Status.ONLINE and game.entities.size() == WALKERS)
	print("%s mode, %d walkers" % ["relay" if is_relay else "snapshot", WALKERS])
	_report("a snapshot", plain)
	_report("one with a view hash", hashed)
	_report("position_of for all", drawing)
	game.free()


func _report(what: String, times: Array[int]) -> void:
	times.sort()
	var shares := [what, times[times.size() >> 1] / 1e3, times[int(times.size() * 0.9)] / 1e3]
	print("  %-22s median %.2f ms, 90th percentile %.2f ms" % shares)


func _full_snapshot(is_relay: bool) -> PackedByteArray:
	var details := PackedByteArray()
	for index: int in WALKERS:
		Encoder._write_text(details, "player-%d" % index)
		var flags := Tables.ENTER_FLAG_ORDER | Tables.ENTER_FLAG_NEW_SPEED
		var header := flags if is_relay else Tables.ENTER_FLAG_STRIDE
		var rest := [1000, 300000, 200000] if is_relay else [70, 70, 50 << 2]
		for number: int in [header, 400000 + 2 * index, 400000, 45] + rest:
			Encoder._write_varint(details, number)
		details += _block([3 << 2 | 2, 1, 7 << 2 | 1, 100, 8 << 2 | 1, 100])
	var frame := PackedByteArray([Tables.TICK_FLAG_TICK | Tables.TICK_FLAG_FULL])
	frame[0] |= Tables.TICK_FLAG_DETAILS | Tables.TICK_FLAG_SECTIONS
	frame.resize(1 + 4 + 1 + 4 + 8)
	Encoder._write_text(frame, "field")
	var sections := PackedByteArray([Tables.SECTION_OWN]) + _block('{"gold":1}'.to_utf8_buffer())
	sections += PackedByteArray([Tables.SECTION_WORLD]) + _block('{"hour":1}'.to_utf8_buffer())
	return frame + _block(details) + _block(sections)


## In each tick a tenth of them turn, 2 in 100 lose health, and in snapshot mode the rest sway.
func _delta(is_relay: bool, has_hash: bool) -> PackedByteArray:
	_bits = PackedByteArray()
	_bit_count = 0
	var details := PackedByteArray()
	for _index: int in WALKERS:
		if randf() < 0.02:
			_put(0b101_1_11_1, 7)
			details += _block([7 << 2 | 1, randi_range(1, 100)])
		if randf() >= 0.1:
			_put(0 if is_relay else 0b00_1, 1 if is_relay else 3)
		elif is_relay:
			_put(0b110_1_11_1 | randi_range(0, 359) << 7 | randi_range(0, 99) << 16, 44)
		else:
			_put(0b1_10_1 | randi_range(0, 359) << 4, 15)
	var flags := Tables.TICK_FLAG_TICK | Tables.TICK_FLAG_MOVES | Tables.TICK_FLAG_DETAILS
	var frame := PackedByteArray([flags | (Tables.TICK_FLAG_VIEW_HASH if has_hash else 0)])
	# The hash is wrong, which costs as much to find out.
	frame.resize(13 if has_hash else 5)
	return frame + _block(_bits) + _block(details)


func _put(value: int, width: int) -> void:
	for place: int in width:
		if _bit_count % 8 == 0:
			_bits.append(0)
		_bits[-1] |= ((value >> place) & 1) << (_bit_count % 8)
		_bit_count += 1


static func _block(bytes: PackedByteArray) -> PackedByteArray:
	var length := PackedByteArray()
	Encoder._write_varint(length, bytes.size())
	return length + bytes
