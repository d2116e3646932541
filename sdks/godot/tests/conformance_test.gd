extends "suite.gd"
## The cases that every SDK shares.

const Decoder := preload("res://addons/truetick/codec/decoder.gd")
const Reader := preload("res://addons/truetick/codec/reader.gd")
const Snapshot := preload("res://addons/truetick/codec/snapshot.gd")
const TrackedEntity := preload("res://addons/truetick/state/tracked_entity.gd")
const View := preload("res://addons/truetick/state/view.gd")
const ViewHash := preload("res://addons/truetick/state/view_hash.gd")
const Walk := preload("res://addons/truetick/motion/walk.gd")


func test_recorded_streams() -> void:
	for file: String in DirAccess.get_files_at(repository("sdks/conformance")):
		if file.ends_with(".json.gz"):
			_replay(file)


func test_walk_vectors() -> void:
	var all := vectors("walk.json")
	var walls := TruetickMap.new("", all["map"]).walls
	for case: Dictionary in all["cases"]:
		var at := Vector2i(case["from"][0], case["from"][1]) * Walk.FINE_PARTS
		var target := Vector2i(case["target"][0], case["target"][1]) * Walk.FINE_PARTS
		for point: Array in case["path"]:
			at = Walk.stride(walls, at, target, case["speedPerTick"] * 10, 10)
			same(at, Vector2i(point[0], point[1]) * Walk.FINE_PARTS, case["name"])


func test_view_hash_vectors() -> void:
	for case: Dictionary in vectors("view-hash.json")["cases"]:
		var entities: Array[TrackedEntity] = []
		for json: Dictionary in case["entities"]:
			entities.append(TrackedEntity.new())
			entities[-1].set_traits(json)
			entities[-1].at = Walk.to_hundredths(entities[-1].position)
		for key: String in ["withPositions", "withoutPositions"]:
			var found := ViewHash.of_view(
				entities, case["self"], case["world"], key == "withPositions"
			)
			same(Reader.hex(found), case[key], case["name"])


func _replay(file: String) -> void:
	var case := recording(file)
	var decoder := Decoder.new()
	var view := View.new()
	view.is_relay = case["sync"] == "relay"
	for index: int in case["frames"].size():
		var frame: Dictionary = case["frames"][index]
		var where := "%s frame %d" % [file, index]
		var messages := decoder.decode(Marshalls.base64_to_raw(frame["bytes"]))
		if not same(messages.size(), frame["messages"].size(), where + " " + decoder.fault):
			return
		for place: int in messages.size():
			if messages[place] is not Snapshot:
				same(messages[place], frame["messages"][place], where)
				continue
			var snapshot: Snapshot = messages[place]
			_compare_snapshot(snapshot, frame["messages"][place], where)
			var changes := view.fold(snapshot)
			check(changes.is_sound and not changes.fault, where + " verifies " + changes.fault)
			check(changes.corrections.is_empty(), where + " was walked exactly")
			if snapshot.is_full:
				view.walls = TruetickMap.new(view.zone_id, case["maps"][view.zone_id]).walls
		if frame.has("view"):
			_compare_view(view, frame["view"], where)


## Its entities are never decoded to JSON, so they are compared in the view.
func _compare_snapshot(snapshot: Snapshot, json: Dictionary, where: String) -> void:
	var payload: Dictionary = json["payload"]
	same(snapshot.tick_id, json["tickId"], where)
	same(Reader.hex(snapshot.state_hash), json["stateHash"], where)
	same(
		Reader.hex(snapshot.view_hash) if snapshot.has_view_hash else "",
		json.get("viewHash", ""),
		where
	)
	same(snapshot.content_hash, json.get("contentHash", ""), where)
	same(snapshot.tick_rate, json.get("tickRate", 10), where)
	same(snapshot.confirmations, payload.get("confirmations", []), where)
	same(snapshot.own, payload.get("delta", payload).get("self", {}), where)


func _compare_view(view: View, json: Dictionary, where: String) -> void:
	same([view.tick_id, view.zone_id], [json["tickId"], json["zoneId"]], where)
	same(view.own, json["self"], where + " self")
	same(view.world, json["world"], where + " world")
	same(view.entities.list.size(), json["entities"].size(), where + " entities")
	for entity: TrackedEntity in view.entities.list:
		var wanted: Dictionary = json["entities"].get(entity.id, {})
		var order := {"target": entity.order_target / 100.0, "speed": entity.order_speed / 100.0}
		same(order if entity.has_order else {}, wanted.get("order", {}), where + " order")
		same([entity.fraction.x, entity.fraction.y], wanted.get("fraction", [0, 0]), where)
		wanted.erase("order")
		wanted.erase("fraction")
		same(entity, wanted, "%s %s" % [where, entity.id])
