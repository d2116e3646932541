extends RefCounted
## What the server says that this player sees: snapshots folded together. It has no clock.

const Changes := preload("changes.gd")
const EntityList := preload("entity_list.gd")
const Json := preload("../codec/json.gd")
const Reader := preload("../codec/reader.gd")
const Snapshot := preload("../codec/snapshot.gd")
const TrackedEntity := preload("tracked_entity.gd")
const ViewHash := preload("view_hash.gd")
const Walk := preload("../motion/walk.gd")

var is_relay := false
## The map's own. While it loads they are null, and relayed walkers stand.
var walls: TruetickWalls

var tick_id := 0
var tick_rate := Walk.USUAL_TICK_RATE
var state_hash := 0
var zone_id := ""
var content_hash := ""
var entities := EntityList.new()
var own := TruetickOwn.new()
var world := TruetickSurroundings.new()

var _own_json := {}
var _world_json := {}


func fold(snapshot: Snapshot) -> Changes:
	var changes := Changes.new()
	var details := Reader.new(snapshot.details)
	if snapshot.is_full:
		entities.replace(details, snapshot.zone_id != zone_id, changes)
		zone_id = snapshot.zone_id
		content_hash = snapshot.content_hash
		tick_rate = snapshot.tick_rate
		_own_json = {}
	else:
		entities.advance(snapshot.moves, details, changes)
	tick_id = snapshot.tick_id
	state_hash = snapshot.state_hash
	if snapshot.own:
		Json.patch(_own_json, snapshot.own)
		own = TruetickOwn.new(_own_json)
	if snapshot.world:
		_world_json = snapshot.world
		world = TruetickSurroundings.new(_world_json)
	if is_relay:
		_walk()
	if snapshot.has_positions:
		_correct(Reader.new(snapshot.positions, details), changes)
	changes.fault = details.fault
	if snapshot.has_view_hash:
		var with_positions := snapshot.is_full or snapshot.has_positions or not is_relay
		var ours := ViewHash.of_view(entities.list, _own_json, _world_json, with_positions)
		changes.is_sound = ours == snapshot.view_hash
	return changes


func _walk() -> void:
	for entity: TrackedEntity in entities.list:
		if entity.is_placed:
			entity.is_placed = false
		elif entity.has_order and walls:
			var from := entity.at * Walk.FINE_PARTS + entity.fraction
			var target := entity.order_target * Walk.FINE_PARTS
			var to := Walk.stride(walls, from, target, entity.order_speed, tick_rate)
			@warning_ignore("integer_division")
			var at := to / Walk.FINE_PARTS
			entity.at = at
			entity.fraction = to % Walk.FINE_PARTS
			entity.position = at / 100.0


func _correct(positions: Reader, changes: Changes) -> void:
	var at := Vector2i.ZERO
	for entity: TrackedEntity in entities.list:
		if not (entity.id.begins_with("player-") or entity.id.begins_with("npc-")):
			continue
		at += positions.point()
		if at != entity.at and positions.fault.is_empty():
			changes.corrections[entity] = (at - entity.at) / 100.0
			entity.at = at
			entity.position = at / 100.0
