extends RefCounted
## The binary codec's varints, texts and blocks.
##
## GDScript has no exceptions. So a fault is noted, in this reader and in those that it is a block
## of, and from then on each has no more and gives zeros.

const Json := preload("json.gd")
const Reader := preload("reader.gd")
const Tables := preload("../generated/tables.gd")

const BYTE_ORDER_MARK := 0xFEFF

## Empty while all is well.
var fault := ""

var _bytes: PackedByteArray
var _offset := 0
var _outer: Reader


func _init(bytes: PackedByteArray, outer: Reader = null) -> void:
	_bytes = bytes
	_outer = outer


func fail(cause: String) -> void:
	_offset = _bytes.size()
	if fault.is_empty():
		fault = cause
	if _outer:
		_outer.fail(cause)


func has_more() -> bool:
	return _offset < _bytes.size()


func byte() -> int:
	if _offset >= _bytes.size():
		fail("it ends too soon")
		return 0
	_offset += 1
	return _bytes[_offset - 1]


func take(count: int) -> PackedByteArray:
	if count > _bytes.size() - _offset:
		fail("it ends too soon")
		return PackedByteArray()
	_offset += count
	return _bytes.slice(_offset - count, _offset)


## Never negative.
func varint() -> int:
	var value := 0
	for shift: int in range(0, 63, 7):
		var next := byte()
		value |= (next & 0x7F) << shift
		if next < 0x80:
			return value
	fail("a number is too large")
	return 0


func signed() -> int:
	var zigzag := varint() & 0xFFFFFFFF
	return (zigzag >> 1) ^ -(zigzag & 1)


## In hundredths.
func point() -> Vector2i:
	var x := signed()
	return Vector2i(x, signed())


## As JSON has it.
func position() -> Dictionary:
	var at := point()
	return {"x": at.x / 100.0, "y": at.y / 100.0}


## A hash's lowest so many bytes.
func digest(count: int = 8) -> int:
	var bytes := take(count)
	bytes.append_array(PackedByteArray([0, 0, 0, 0, 0, 0, 0, 0]))
	return bytes.decode_s64(0)


func text() -> String:
	var header := varint()
	var rest := header >> 2
	var form := header & 3
	if form == Tables.TEXT_FORM_LITERAL:
		return _utf8(rest)
	if form == Tables.TEXT_FORM_WORD and rest < Tables.WORDS.size():
		return Tables.WORDS[rest]
	if form == Tables.TEXT_FORM_NUMBERED and rest < Tables.PREFIXES.size():
		return Tables.PREFIXES[rest] + str(varint())
	fail("an unknown form of text")
	return ""


func block() -> Reader:
	return Reader.new(take(varint()), self)


## All that is left, which must be a JSON object.
func json() -> Dictionary:
	var value: Variant = Json.parse(_utf8(_bytes.size() - _offset))
	if value is not Dictionary:
		fail("it is not a JSON object")
	return Json.dictionary(value)


## The value that follows a field's header: null, an int, a String or a Reader.
func field(header: int) -> Variant:
	match header & 3:
		Tables.FIELD_FORM_NUMBER:
			return varint()
		Tables.FIELD_FORM_TEXT:
			return text()
		Tables.FIELD_FORM_BLOCK:
			return block()
	return null


## A hash as the protocol writes it.
static func hex(value: int) -> String:
	return "0x%08x%08x" % [(value >> 32) & 0xFFFFFFFF, value & 0xFFFFFFFF]


func _utf8(count: int) -> String:
	var bytes := take(count)
	# Godot drops a leading byte order mark, and the view hash covers it.
	var is_marked := bytes.size() >= 3 and bytes[0] == 0xEF and bytes.decode_u16(1) == 0xBFBB
	return (char(BYTE_ORDER_MARK) if is_marked else "") + bytes.get_string_from_utf8()
