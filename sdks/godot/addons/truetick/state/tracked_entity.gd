extends TruetickEntity
## An entity with what the codec, the view hash and interpolation keep of it. Points are in
## hundredths.

const Drift := preload("../motion/drift.gd")
const Reader := preload("../codec/reader.gd")
const Tables := preload("../generated/tables.gd")

var at := Vector2i.ZERO
var step := Vector2i.ZERO
## By how much each axis of the step would next change.
var sway := Vector2i(-1, -1)
var pace := 0

var has_order := false
var order_target := Vector2i.ZERO
var order_speed := 0
## What [member at] leaves out, in 600ths of a hundredth.
var fraction := Vector2i.ZERO
## Whether this snapshot gave its position, so that relay mode must not walk it.
var is_placed := false

## All but its pose, as JSON has it. The view hash tells an absent value from 0.
var traits := {}
## Of [member traits], or 0 until it is needed again.
var traits_hash := 0

## Its recent positions, in a ring by tick. They go back to [member track_began].
var track := PackedVector2Array()
var track_began := 0
## Null until the server corrects its walk.
var drift: Drift


## Makes it as one that has yet to enter, and gives the changes that would delete its traits.
func reset() -> Dictionary:
	step = Vector2i.ZERO
	sway = Vector2i(-1, -1)
	pace = 0
	has_order = false
	fraction = Vector2i.ZERO
	is_placed = true
	var deletions := {}
	for key: String in traits:
		deletions[key] = null
	return deletions


func set_step(next: Vector2i) -> void:
	if next.x != step.x:
		sway.x = -1 if next.x > step.x else 1
	if next.y != step.y:
		sway.y = -1 if next.y > step.y else 1
	step = next


func set_traits(changes: Dictionary) -> void:
	Json.patch(traits, changes)
	_apply(changes)
	traits_hash = 0


## Takes the fields of its pose, and adds its traits to [param changes].
func read_fields(block: Reader, changes: Dictionary) -> void:
	var has_fraction := false
	while block.has_more():
		var header := block.varint()
		var number := header >> 2
		var value: Variant = block.field(header)
		if Tables.PLAIN_FIELDS.has(number):
			changes[Tables.PLAIN_FIELDS[number]] = null if value is Reader else value
		elif Tables.JSON_FIELDS.has(number):
			changes[Tables.JSON_FIELDS[number]] = Json.parse(value) if value is String else null
		elif number == Tables.POSE_FIELD_DIRECTION:
			direction = Json.integer(value)
		elif number == Tables.POSE_FIELD_PACE:
			pace = Json.integer(value)
		elif number == Tables.POSE_FIELD_ORDER:
			has_order = value is Reader
			if has_order:
				order_target = value.point()
				order_speed = value.signed()
		elif number == Tables.POSE_FIELD_FRACTION and value is Reader:
			has_fraction = true
			fraction.x = value.varint()
			fraction.y = value.varint()
		elif number == Tables.POSE_FIELD_POSITION and value is Reader:
			at = value.point()
			position = at / 100.0
			is_placed = true
			set_step(Vector2i.ZERO)
			# A fraction belongs to the position that it came with.
			if not has_fraction:
				fraction = Vector2i.ZERO
