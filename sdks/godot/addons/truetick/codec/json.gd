extends RefCounted
## Writes JSON, and reads any shape of it: a value of the wrong type becomes an empty one.

## Beyond this, a float does not hold every whole number.
const MAX_EXACT := 9007199254740992.0


## Null if it is not JSON. Godot reads every number as a float, so whole ones are made ints again.
static func parse(source: String) -> Variant:
	var parser := JSON.new()
	return _with_ints(parser.data) if parser.parse(source) == OK else null


## Godot leaves most control characters bare, and writes one as \v. Neither is JSON.
static func stringify(value: Variant) -> String:
	var source := JSON.stringify(value).replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for code: int in range(1, 32):
		source = source.replace(char(code), "\\u%04x" % code)
	return source


static func text(value: Variant) -> String:
	return value if value is String else ""


static func integer(value: Variant) -> int:
	return int(value) if value is int or value is float else 0


static func number(value: Variant) -> float:
	return float(value) if value is int or value is float else 0.0


static func flag(value: Variant) -> bool:
	return value is bool and value


static func array(value: Variant) -> Array:
	return value if value is Array else []


static func dictionary(value: Variant) -> Dictionary:
	return value if value is Dictionary else {}


## The object at a path of keys.
static func nested(value: Variant, keys: Array) -> Dictionary:
	for key: Variant in keys:
		value = dictionary(value).get(key)
	return dictionary(value)


static func point(value: Variant) -> Vector2:
	var axes := dictionary(value)
	return Vector2(number(axes.get("x")), number(axes.get("y")))


## A position as the server takes it, with two decimals.
static func from_point(position: Vector2) -> Dictionary:
	return {"x": roundf(position.x * 100.0) / 100.0, "y": roundf(position.y * 100.0) / 100.0}


static func texts(value: Variant) -> PackedStringArray:
	return PackedStringArray(array(value).map(text))


static func integers(value: Variant) -> PackedInt64Array:
	return PackedInt64Array(array(value).map(integer))


static func dictionaries(value: Variant) -> Array:
	return array(value).map(dictionary)


static func objects(value: Variant, type: GDScript) -> Array:
	var made := []
	for item: Variant in array(value):
		made.append(type.new(dictionary(item)))
	return made


static func objects_by_key(value: Variant, type: GDScript) -> Dictionary:
	var made := {}
	for key: Variant in dictionary(value):
		made[key] = type.new(dictionary(value[key]))
	return made


static func rows(value: Variant, type: GDScript) -> Array:
	var made := []
	for row: Variant in array(value):
		made.append(objects(row, type))
	return made


## Applies a delta's changes, in which null deletes.
static func patch(whole: Dictionary, changes: Dictionary) -> void:
	for key: Variant in changes:
		if changes[key] == null:
			whole.erase(key)
		else:
			whole[key] = changes[key]


static func _with_ints(value: Variant) -> Variant:
	if value is float and value == floorf(value) and absf(value) <= MAX_EXACT:
		return int(value)
	if value is Array:
		for index: int in value.size():
			value[index] = _with_ints(value[index])
	elif value is Dictionary:
		for key: Variant in value:
			value[key] = _with_ints(value[key])
	return value
