extends RefCounted
## Splits one connection's binary frames into messages.

const Reader := preload("reader.gd")
const Records := preload("records.gd")
const Snapshot := preload("snapshot.gd")
const Tables := preload("../generated/tables.gd")

const MAX_PACKET_BYTES := 64 << 20

## Why the stream cannot be read any further. Empty while all is well.
var fault := ""

var _parts := PackedByteArray()
var _tick := 0


## Each message is a Snapshot, or a Dictionary as in the JSON protocol. There are none until a
## packet's last part has come, and none of a packet that is broken.
func decode(frame: PackedByteArray) -> Array:
	if frame.is_empty() or _parts.size() + frame.size() > MAX_PACKET_BYTES:
		fault = "the packet is empty or too large"
	if fault:
		return []
	var is_whole := frame[0] >= Tables.TICK_FLAG_TICK
	_parts.append_array(frame if is_whole else frame.slice(1))
	if not is_whole and frame[0] != Tables.PART_LAST:
		return []

	var packet := Reader.new(_parts)
	_parts = PackedByteArray()
	var messages := []
	while packet.has_more():
		var kind := packet.byte()
		if kind >= Tables.TICK_FLAG_TICK:
			messages.append(_read_snapshot(kind, packet))
		elif kind == Tables.RECORD_JSON:
			messages.append(packet.block().json())
		else:
			var event := Records.read_event(kind, packet.block(), _tick)
			if event:
				messages.append({"type": "event", "tickId": _tick, "payload": event})
	fault = packet.fault
	return [] if fault else messages


func _read_snapshot(flags: int, packet: Reader) -> Snapshot:
	var snapshot := Snapshot.new()
	var hash_bytes := 8 if flags & Tables.TICK_FLAG_WHOLE_HASHES else 4
	snapshot.state_hash = packet.digest(hash_bytes)
	if flags & Tables.TICK_FLAG_FULL:
		snapshot.is_full = true
		_tick = packet.varint()
		packet.take(hash_bytes)
		snapshot.content_hash = Reader.hex(packet.digest())
		snapshot.zone_id = packet.text()
	_tick += 1
	snapshot.tick_id = _tick
	if flags & Tables.TICK_FLAG_VIEW_HASH:
		snapshot.has_view_hash = true
		snapshot.view_hash = packet.digest()
	if flags & Tables.TICK_FLAG_MOVES:
		snapshot.moves = packet.take(packet.varint())
	if flags & Tables.TICK_FLAG_DETAILS:
		snapshot.details = packet.take(packet.varint())
	if flags & Tables.TICK_FLAG_CONFIRMATIONS:
		var list := packet.block()
		while list.has_more():
			snapshot.confirmations.append(Records.read_confirmation(list.block(), _tick))
	if flags & Tables.TICK_FLAG_SECTIONS:
		_read_sections(packet.block(), snapshot)
	var is_complete := snapshot.own and snapshot.world and snapshot.zone_id
	if snapshot.is_full and not (is_complete and snapshot.tick_rate in range(1, 1001)):
		packet.fail("a full snapshot lacks self, world, its zone or its rate")
	return snapshot


func _read_sections(sections: Reader, snapshot: Snapshot) -> void:
	while sections.has_more():
		match sections.byte():
			Tables.SECTION_OWN:
				snapshot.own = sections.block().json()
			Tables.SECTION_WORLD:
				snapshot.world = sections.block().json()
			Tables.SECTION_TICK_RATE:
				snapshot.tick_rate = sections.block().varint()
			Tables.SECTION_POSITIONS:
				snapshot.has_positions = true
				snapshot.positions = sections.take(sections.varint())
			_:
				sections.block()
