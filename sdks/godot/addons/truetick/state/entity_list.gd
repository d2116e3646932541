extends RefCounted
## The entities in view, in the codec's order. It applies a snapshot's moves and details to them.

const Changes := preload("changes.gd")
const Reader := preload("../codec/reader.gd")
const Tables := preload("../generated/tables.gd")
const TrackedEntity := preload("tracked_entity.gd")

## How many bits follow each operation, by its number.
const OPERAND_BITS: Array[int] = [
	0,
	0,
	0,
	Tables.WIDTH_DIRECTION + 2,
	2 * Tables.WIDTH_NUDGE,
	0,
	2 * Tables.WIDTH_STEP,
	0,
	Tables.WIDTH_SKIP,
	Tables.WIDTH_DIRECTION,
	0,
	Tables.WIDTH_DIRECTION + 2 * Tables.WIDTH_TARGET,
	Tables.WIDTH_DIRECTION + Tables.WIDTH_LENGTH + 2,
]
const DIRECTION_MASK := (1 << Tables.WIDTH_DIRECTION) - 1

var list: Array[TrackedEntity] = []
var by_id := {}

## The fields of an entity that enters, in all that is not said of it.
var _looks := {0: PackedByteArray()}
## Of the orders of those who enter.
var _speed := 0


## Starts over, for a full snapshot. Those who are still in view stay the same objects.
func replace(details: Reader, is_new_zone: bool, changes: Changes) -> void:
	var former := {}
	for entity: TrackedEntity in list:
		# In another zone, only players' ids still name the same things.
		if is_new_zone and entity.kind != "player":
			changes.left.append(entity)
		else:
			former[entity.id] = entity
	list.clear()
	by_id.clear()
	_looks = {0: PackedByteArray()}
	_speed = 0
	while details.has_more():
		_enter(details, former, changes)
	changes.left.append_array(former.values())


func advance(moves: PackedByteArray, details: Reader, changes: Changes) -> void:
	_read_moves(moves, details, changes)
	if changes.left:
		for entity: TrackedEntity in changes.left:
			by_id.erase(entity.id)
		list.assign(by_id.values())
	while details.has_more():
		_enter(details, {}, changes)


## This runs for every entity in every tick, and a call is dear in GDScript. So the bits are read
## in place, from a window of 56 that holds any one operation.
func _read_moves(moves: PackedByteArray, details: Reader, changes: Changes) -> void:
	var end := moves.size() * 8
	var padded := moves + PackedByteArray([0, 0, 0, 0, 0, 0, 0, 0])
	var offset := 0
	var skipped := 0
	for entity: TrackedEntity in list:
		while skipped == 0 and offset < end:
			var bits := padded.decode_s64(offset >> 3) >> (offset & 7)
			if bits & 1 == 0:
				offset += 1
				break
			var op := (bits >> 1) & 3
			var width := 3
			if op >= 2:
				op = 2 * op - 2 + ((bits >> 3) & 1)
				width = 4
				if op == 5:
					op += (bits >> 4) & 7
					width = 7
			offset += width + OPERAND_BITS[op]
			bits >>= width
			if op <= Tables.OP_SWAY_BOTH:
				var axes := Vector2i(int(op != Tables.OP_SWAY_Y), int(op != Tables.OP_SWAY_X))
				var change := entity.sway * axes
				entity.step += change
				entity.sway -= change * 2
				break
			elif op == Tables.OP_FACE:
				entity.direction = bits & DIRECTION_MASK
			elif op == Tables.OP_FIELDS:
				_read_fields(entity, details, changes)
			else:
				if op == Tables.OP_SKIP:
					skipped = Tables.OP_LEAST_SKIPPED + (bits & ((1 << Tables.WIDTH_SKIP) - 1))
				elif op == Tables.OP_LEAVE:
					entity.step = Vector2i.ZERO
					changes.left.append(entity)
				else:
					_steer(entity, op, bits, details)
				break
		if skipped > 0:
			skipped -= 1
		var step := entity.step
		if step:
			var at := entity.at + step
			entity.at = at
			entity.position = at / 100.0


func _read_fields(entity: TrackedEntity, details: Reader, changes: Changes) -> void:
	var traits := {}
	entity.read_fields(details.block(), traits)
	if traits:
		entity.set_traits(traits)
		changes.changed.append(entity)


func _steer(entity: TrackedEntity, op: int, bits: int, details: Reader) -> void:
	if op == Tables.OP_NUDGE:
		entity.set_step(entity.step - _pair(bits, Tables.WIDTH_NUDGE) * entity.sway)
	elif op == Tables.OP_STOP:
		entity.set_step(Vector2i.ZERO)
	elif op == Tables.OP_STEP:
		entity.set_step(_pair(bits, Tables.WIDTH_STEP))
	else:
		var direction := bits & DIRECTION_MASK
		entity.direction = direction
		bits >>= Tables.WIDTH_DIRECTION
		if op == Tables.OP_ORDER:
			if not entity.has_order:
				details.fail("a change of an order that is not there")
			entity.order_target += _pair(bits, Tables.WIDTH_TARGET)
			return
		var length := entity.pace
		if op == Tables.OP_ODD_TURN:
			length = bits & ((1 << Tables.WIDTH_LENGTH) - 1)
			bits >>= Tables.WIDTH_LENGTH
		var x := _part(length, direction + 90, bits & 1)
		entity.set_step(Vector2i(x, _part(length, direction, (bits >> 1) & 1)))


func _enter(details: Reader, former: Dictionary, changes: Changes) -> void:
	var id := details.text()
	var header := details.varint()
	var look := header >> Tables.ENTER_FLAG_LOOK_SHIFT
	if header & Tables.ENTER_FLAG_NEW_LOOK and look < Tables.ENTER_FLAG_MAX_LOOKS:
		_looks[look] = details.take(details.varint())
	if by_id.has(id) or not _looks.has(look):
		details.fail("an entity enters twice, or with an unknown look")
		return
	var entity: TrackedEntity = former[id] if former.has(id) else TrackedEntity.new()
	var traits := entity.reset()
	traits["id"] = id
	entity.at = details.point()
	entity.position = entity.at / 100.0
	entity.direction = details.varint()
	if header & Tables.ENTER_FLAG_STRIDE:
		entity.step = details.point()
		var rest := details.varint()
		entity.sway = Vector2i(1 if rest & 1 else -1, 1 if rest & 2 else -1)
		entity.pace = rest >> 2
	if header & Tables.ENTER_FLAG_NEW_SPEED:
		_speed = details.signed()
	if header & Tables.ENTER_FLAG_ORDER:
		entity.has_order = true
		entity.order_target = entity.at + details.point()
		entity.order_speed = _speed
	entity.read_fields(Reader.new(_looks[look], details), traits)
	entity.read_fields(details.block(), traits)
	if details.fault:
		return
	entity.set_traits(traits)
	list.append(entity)
	by_id[id] = entity
	(changes.changed if former.erase(id) else changes.entered).append(entity)


## Two numbers in two's complement.
static func _pair(bits: int, width: int) -> Vector2i:
	var half := 1 << (width - 1)
	var mask := (1 << width) - 1
	return Vector2i(((bits & mask) ^ half) - half, (((bits >> width) & mask) ^ half) - half)


## By Bhaskara's sine, which is the same in every language.
static func _part(length: int, degrees: int, less: int) -> int:
	var arc := (degrees % 180) * (180 - degrees % 180)
	@warning_ignore("integer_division")
	var part := ((length * 8 * arc / (40500 - arc) + 1) >> 1) - less
	return part if degrees % 360 < 180 else -part
