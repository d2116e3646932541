extends "suite.gd"
## The node, fed with recorded frames under a virtual clock. A script error fails the whole run.

const ScriptedGame := preload("scripted_game.gd")

var _frames: Array[PackedByteArray] = []


func test_signals_mirror_the_view_through_portals_and_patches() -> void:
	for file: String in DirAccess.get_files_at(repository("sdks/conformance")):
		if not file.ends_with(".json.gz"):
			continue
		var game := _game(file, 0)
		var mirror := _mirror(game)
		for frame: PackedByteArray in _frames:
			game.time += 0.05
			game.feed(frame)
			check(mirror == game.entities, file + " signals every entry and exit")
			for projectile: TruetickProjectile in game.projectiles():
				check(projectile.position.is_finite(), "a projectile has a place")
		same([game.stats.desyncs, game.status], [0, Truetick.Status.ONLINE], file)
		same(game.map.zone_id, game.zone_id, file)


func test_ground_lies_over_the_map() -> void:
	var game := _game("building-snapshot-lean-10hz.json.gz", 0)
	var squares := heard(game.ground_changed)
	for frame: PackedByteArray in _frames:
		game.feed(frame)
		for entity: TruetickEntity in game.entities.values():
			var corner := Vector2i(entity.position / 8.0) * 8
			for index: int in entity.blocked:
				check(game.walls.blocks(corner + Vector2i(index & 7, index >> 3)), "it blocks")
			for tile: String in entity.tiles:
				var index: int = entity.tiles[tile][0]
				same(game.tile_at(corner + Vector2i(index & 7, index >> 3)), tile, "the tile")
	check(not squares.is_empty(), "the ground changed")


func test_truncated_and_corrupted_frames_do_no_harm() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var rejected := 0
	for file: String in ["fighting-relay-lean-10hz.json.gz", "building-snapshot-lean-10hz.json.gz"]:
		var game := _game(file, 0)
		var mirror := _mirror(game)
		for trial: int in 300:
			game.begin()
			var broken := random.randi_range(0, 3 if trial % 3 == 0 else 40)
			for index: int in mini(broken + 3, _frames.size()):
				var frame := _frames[index].duplicate()
				if index == broken and trial % 4 == 0:
					frame.resize(random.randi_range(0, frame.size() - 1))
				elif index == broken:
					frame[random.randi_range(0, frame.size() - 1)] = random.randi_range(0, 255)
				game.feed(frame)
				for entity: TruetickEntity in game.entities.values():
					check(game.position_of(entity).is_finite(), "an entity has a place")
			rejected += int(game.status != Truetick.Status.ONLINE)
			check(mirror == game.entities, "signals tell of all that a broken frame did")
			check(game.status != Truetick.Status.CLOSED, "it goes on")
	check(rejected > 50, "broken frames start a new connection")


func test_unknown_and_misshapen_messages_are_harmless() -> void:
	var game := _game()
	var types := heard(game.event_received)
	game.feed(PackedByteArray([0, 99, 2, 1, 2]))
	game.feed_json({"type": "event", "payload": {"eventType": "eclipse", "data": {}}})
	same(types, ["eclipse"], "a later server's event")
	var schema: Dictionary = vectors("schema.json")["$defs"]
	for junk: Variant in [null, 1.5, "x", [1, {}], {"x": []}]:
		var data := {}
		for definition: Dictionary in schema.values():
			for key: String in definition.get("properties", {}):
				data[key] = junk
		for event: Dictionary in schema["Event"]["anyOf"]:
			var type: Variant = Json.nested(event, ["properties", "eventType"]).get("const")
			game.feed_json({"type": "event", "payload": {"eventType": type, "data": data}})
		for type: Variant in ["error", "pong", "resumed", "player_join", "snapshot", junk]:
			game.feed_json({"type": type, "payload": data})
			game.feed_json({"type": type, "payload": junk})
	same(game.status, Truetick.Status.ONLINE, "status")


func test_a_wrong_view_asks_once_for_a_full_snapshot() -> void:
	var game := _game()
	var desyncs := heard(game.desynced)
	game.time += 2.0
	game.sent.clear()
	game._view._own_json["experience"] = 123456
	game._view._world_json["weather"] = "wrong"
	for frame: PackedByteArray in _frames.slice(0, 30):
		game.feed(frame)
	same([desyncs.size(), game.sent_of("resume").size()], [1, 1], "desyncs and resumes")


func test_offline_intents_wait_and_only_the_newest_move_stays() -> void:
	var game := _game()
	game.begin()
	game.move(Vector2(1, 1))
	game.custom("wave", {"times": 2})
	game.move(Vector2(2.5, 2))
	same(game.sent_of("intent"), [], "sent while offline")
	game._set_status(Truetick.Status.ONLINE, null)
	var data := game.sent_of("intent").map(func(it: Dictionary) -> Variant: return it.payload.data)
	var wave := {"name": "wave", "arguments": {"times": 2}}
	same(data, [wave, {"position": {"x": 2.5, "y": 2}}], "sent")
	same((await game.move(Vector2(NAN, 0))).reason, "malformed", "a move to nowhere")
	for _more: int in 58:
		game.close_panel()
	same((await game.close_panel()).reason, "queue_full", "the 61st")
	game.close()


func test_a_resent_intent_outlasts_a_limit() -> void:
	var game := _game()
	var outcomes := []
	(func() -> void: outcomes.append(await game.close_panel())).call()
	game.begin()
	game._set_status(Truetick.Status.ONLINE, null)
	var id: String = game.sent_ids()[0]
	for code: String in ["rate_limited", "rate_limited", "queue_full"]:
		game.time += 1.0
		game.refuse(id, code)
	await get_tree().process_frame
	same([game.sent_ids(), outcomes], [[id, id, id, id, id], []], "sendings and outcomes")
	game.close()


func test_a_resent_move_never_follows_a_newer_one() -> void:
	var game := _game()
	var reasons := []
	(func() -> void: reasons.append((await game.move(Vector2(1, 1))).reason)).call()
	game.begin()
	game._set_status(Truetick.Status.ONLINE, null)
	game.move(Vector2(2, 2))
	var ids := game.sent_ids()
	game.time += 1.0
	game.refuse(ids[0], "rate_limited")
	await get_tree().process_frame
	same([game.sent_ids(), reasons], [ids, ["superseded"]], "sendings and reasons")
	game.close()


func test_what_the_server_could_not_parse_is_not_sent() -> void:
	var game := _game()
	var reasons := []
	var send := func(value: Variant) -> void:
		reasons.append((await game.custom("say", {"it": value})).reason)
	for value: Variant in [INF, [NAN], "é".repeat(9000)]:
		send.call(value)
	same([reasons, game.sent_ids()], [["malformed", "malformed", "malformed"], []], "intents")
	check(not game.chat("a".repeat(20000)), "a chat message")
	game.close()


func test_a_click_sends_the_fields_that_its_intent_takes() -> void:
	var game := _game()
	game.content["intents"] = {"bid": {"arguments": {"lot": {}, "gold": {}}}}
	var field := {"type": "field", "name": "gold", "value": 5}
	var button := {"type": "button", "click": {"intent": "bid", "arguments": {"lot": 7}}}
	var row: Array = TruetickPanel.new({"rows": [[field, button]]}).rows[0]
	game.click(row[1].click, {row[0].name: row[0].value, "lot": 8, "note": "x"})
	var sent: Dictionary = game.sent_of("intent")[0]["payload"]["data"]
	same(sent, {"name": "bid", "arguments": {"lot": 7, "gold": 5}}, "the intent")
	game.close()


func test_a_refused_shot_takes_back_its_projectile_and_cooldown() -> void:
	var game := _game()
	var cancelled := heard(game.cast_cancelled)
	var from := game.position_of(game.player)
	game.aim("test-bolt", from + Vector2.RIGHT)
	game.time += 0.02
	same(game.projectiles()[0].position, from + Vector2(0.2, 0), "it flies at once")
	same(game.cooldown("test-bolt"), 2.0, "cooldown")
	game.refuse(game.sent_ids()[0], "rate_limited")
	same(
		[game.projectiles().size(), game.cooldown("test-bolt"), cancelled.size()], [0, 0, 1], "left"
	)


func test_a_social_request_without_an_answer_is_interrupted() -> void:
	var game := _game()
	(func() -> void: game.time += 11.0).call_deferred()
	same((await game.leave("party")).reason, "interrupted", "reason")


## Fed until it has [param ticks] snapshots. The frames that are left are in [member _frames].
func _game(file: String = "fighting-snapshot-full-10hz.json.gz", ticks: int = 1) -> ScriptedGame:
	var case := recording(file)
	var game := ScriptedGame.new(case["maps"])
	add_child(game)
	game.sync_mode = Truetick.Sync.RELAY if case["sync"] == "relay" else Truetick.Sync.SNAPSHOT
	game.begin()
	_frames.clear()
	for frame: Dictionary in case["frames"]:
		_frames.append(Marshalls.base64_to_raw(frame["bytes"]))
	var seen := heard(game.ticked)
	while seen.size() < ticks:
		game.feed(_frames.pop_front())
	return game


func _mirror(game: Truetick) -> Dictionary:
	var mirror := {}
	game.entity_entered.connect(func(it: TruetickEntity) -> void: mirror[it.id] = it)
	game.entity_left.connect(func(it: TruetickEntity) -> void: mirror.erase(it.id))
	return mirror
