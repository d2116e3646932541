extends Node
## What every test file extends: checks, and the repository's shared cases.

const Json := preload("res://addons/truetick/codec/json.gd")

const WAIT_SECONDS := 30

var checks := 0
var failures := 0


func check(holds: bool, what: String) -> bool:
	checks += 1
	if not holds:
		failures += 1
		if failures <= 5:
			print("  not so: ", what.left(600))
	return holds


func same(found: Variant, wanted: Variant, what: String) -> bool:
	var difference := _difference(found, wanted)
	return check(difference.is_empty(), what + difference)


## Waits for something that a real server does.
func until(condition: Callable, what: String) -> bool:
	var deadline := Time.get_ticks_msec() + WAIT_SECONDS * 1000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	return check(condition.call(), what)


## Collects the first argument of each emission.
static func heard(source: Signal) -> Array:
	var all := []
	var note := func(first: Variant = null, _b: Variant = null, _c: Variant = null) -> void:
		all.append(first)
	source.connect(note)
	return all


static func repository(path: String) -> String:
	var root := OS.get_environment("TRUETICK_REPOSITORY")
	return (root if root else ProjectSettings.globalize_path("res://../..")).path_join(path)


static func vectors(file: String) -> Dictionary:
	return Json.parse(FileAccess.get_file_as_string(repository("crates/protocol/vectors/" + file)))


static func recording(file: String) -> Dictionary:
	var packed := FileAccess.get_file_as_bytes(repository("sdks/conformance/" + file))
	var bytes := packed.decompress_dynamic(-1, FileAccess.COMPRESSION_GZIP)
	return Json.parse(bytes.get_string_from_utf8())


## Compares with JSON. An object's properties must be empty where JSON has none.
func _difference(found: Variant, wanted: Variant) -> String:
	if wanted is Dictionary and found is Vector2:
		wanted = Json.point(wanted)
	if wanted is Dictionary and found is Object:
		return _object_difference(found, wanted)
	if typeof(wanted) == TYPE_ARRAY and typeof(found) > TYPE_ARRAY:
		found = Array(found)
	var is_same_kind := typeof(found) == typeof(wanted)
	if is_same_kind and (wanted is Dictionary or wanted is Array) and found.size() == wanted.size():
		for key: Variant in wanted if wanted is Dictionary else range(wanted.size()):
			var inner := _difference(
				found.get(key) if found is Dictionary else found[key], wanted[key]
			)
			if inner:
				return ".%s%s" % [key, inner]
		return ""
	var is_equal: bool = is_same_kind and found == wanted
	if is_same_kind and wanted is Vector2:
		is_equal = found.distance_to(wanted) < 0.001
	elif (
		(found is float and (wanted is float or wanted is int))
		or (found is int and wanted is float)
	):
		is_equal = absf(found - wanted) < 1e-6
	return "" if is_equal else ": %s, not %s" % [found, wanted]


func _object_difference(found: Object, wanted: Dictionary) -> String:
	var script: GDScript = found.get_script()
	var left := {}
	for key: String in wanted:
		left[key.to_snake_case()] = wanted[key]
	for property: Dictionary in (
		(TruetickEntity.new() if script.get_base_script() else found).get_property_list()
	):
		var key: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and (left.has(key) or found.get(key)):
			var inner := _difference(found.get(key), left.get(key))
			if inner:
				return ".%s%s" % [key, inner]
			left.erase(key)
	return ": lacks %s" % [left.keys()] if left else ""
