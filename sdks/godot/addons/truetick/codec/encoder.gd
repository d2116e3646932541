extends RefCounted
## Writes a client's message: a plain move in its own layout, and all else as JSON.

const Json := preload("json.gd")
const Tables := preload("../generated/tables.gd")
const Walk := preload("../motion/walk.gd")

## The server hangs up on a message over 16 KiB. This leaves room for what is around the payload.
const MAX_PAYLOAD_BYTES := 16000


## What the server cannot parse is answered without its id, so its sender would wait for ever.
static func is_sendable(payload: Dictionary) -> bool:
	if not _is_finite(payload):
		return false
	return Json.stringify(payload).to_utf8_buffer().size() <= MAX_PAYLOAD_BYTES


static func encode(message: Dictionary) -> PackedByteArray:
	var data := Json.nested(message, ["payload", "data"])
	if Json.nested(message, ["payload"]).get("action") != "move" or data.has("from"):
		return PackedByteArray([Tables.CLIENT_JSON]) + Json.stringify(message).to_utf8_buffer()
	var out := PackedByteArray([Tables.CLIENT_MOVE, Tables.MOVE_FLAG_ID | Tables.MOVE_FLAG_ZONE])
	_write_text(out, message["clientIntentId"])
	var target := Walk.to_hundredths(Json.point(data.get("position")))
	for axis: int in [target.x, target.y]:
		_write_varint(out, (axis << 1) ^ (axis >> 31))
	if data.has("direction"):
		out[1] |= Tables.MOVE_FLAG_DIRECTION
		_write_varint(out, posmod(roundi(Json.number(data["direction"])), 360))
	_write_text(out, message["zoneId"])
	return out


static func _is_finite(value: Variant) -> bool:
	if value is float:
		return is_finite(value)
	var parts: Array = value.values() if value is Dictionary else Json.array(value)
	return parts.all(func(part: Variant) -> bool: return _is_finite(part))


static func _write_varint(out: PackedByteArray, value: int) -> void:
	while value >= 0x80:
		out.append(value & 0x7F | 0x80)
		value >>= 7
	out.append(value)


static func _write_text(out: PackedByteArray, text: String) -> void:
	var bytes := text.to_utf8_buffer()
	_write_varint(out, bytes.size() << 2)
	out.append_array(bytes)
