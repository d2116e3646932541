class_name TruetickSession
extends TruetickConnection
## One player's stay in a world, across connections: the state and its signals. Use [Truetick],
## which builds on this.

## Also for all that is in view at first, before [method join] returns.
signal entity_entered(entity: TruetickEntity)
## More than its position and direction may have changed.
signal entity_changed(entity: TruetickEntity)
signal entity_left(entity: TruetickEntity)
## [member own] was replaced.
signal own_changed
## Scripts' tiles or walls in these cells have changed, or have come into view or left it.
signal ground_changed(cells: Rect2i)
## A snapshot has been applied, and the signals above have been emitted for it.
signal ticked(tick_id: int)
## The player is in another zone. Its map comes with [signal world_loaded].
signal zone_changed(zone_id: String, before: String)
## [member content] and [member map] were replaced: on joining, in a new zone, or after a patch.
signal world_loaded
## Every event from the server, also those that this version has no signal for.
signal event_received(type: String, data: Dictionary)
signal player_joined(event: TruetickPlayerJoin)
signal player_left(event: TruetickPlayerLeave)
## After a reconnect: [code]matched[/code], [code]diverged[/code] or [code]unknown[/code].
signal resumed(result: String)
## What happened while the player was away. It is for display, and changes no state.
signal caught_up(summary: TruetickSummary)
## The view was wrong, and a fresh snapshot has been asked for.
signal desynced(tick_id: int)
## The server refused a message that has no outcome, such as a chat message.
signal faulted(fault: TruetickFault)

const Changes := preload("state/changes.gd")
const Cooldowns := preload("state/cooldowns.gd")
const Ground := preload("state/ground.gd")
const Motion := preload("motion/motion.gd")
const Reader := preload("codec/reader.gd")
const Requests := preload("net/requests.gd")
const Snapshot := preload("codec/snapshot.gd")
const View := preload("state/view.gd")
const Walk := preload("motion/walk.gd")

## The server allows one resume a second.
const _RESUME_GAP_SECONDS := 1.2

## The world's public content, as [code]/api/content[/code] gives it.
var content := {}
## After a portal it is the old zone's until [signal world_loaded].
var map: TruetickMap
## What blocks now: the map's walls, with the objects and tiles that the player sees.
var walls: TruetickWalls
## The player's own character, as the server last showed it. Null until the first snapshot.
var player: TruetickEntity
## Party, guild and block list. After connecting they are known a tick or two late.
var society := TruetickSociety.new()
## Null unless the player is muted.
var mute: TruetickSanction
## Each [TruetickEntity] in view by its id, the player included. Entities change in place.
var entities: Dictionary:
	get:
		return _view.entities.by_id
## What only the player knows: bag, gold, quests and so on. The protocol calls it self.
var own: TruetickOwn:
	get:
		return _view.own
## The time of day and the weather.
var world: TruetickSurroundings:
	get:
		return _view.world
var zone_id: String:
	get:
		return _view.zone_id
## Belongs to the zone, so it may fall at a portal.
var tick_id: int:
	get:
		return _view.tick_id
## The server's hash of the whole zone, as of [member tick_id].
var state_hash: String:
	get:
		return Reader.hex(_view.state_hash)
## Belongs to the zone, so a portal or a patch may change it.
var tick_rate: int:
	get:
		return _view.tick_rate

var _view := View.new()
var _ground := Ground.new()
var _cooldowns := Cooldowns.new()
var _motion: Motion
var _joining: Requests.TruetickRequest
var _player_id := ""
var _society_told_at := 0.0
var _resume_asked_at := -INF
var _is_unsound := false
var _is_loading := false


# Not _process, which a script that extends this one would replace.
func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_poll()


## Enters the world, and returns when the first snapshot, the content and the map have come. From
## then on it reconnects by itself. The node must be in the tree.
func join() -> TruetickOutcome:
	if status != Status.CLOSED:
		return TruetickOutcome.new("already_joined", "call close() first")
	if not is_inside_tree():
		return TruetickOutcome.new("not_in_tree", "add the node to the tree first")
	var joining := Requests.TruetickRequest.new()
	_joining = joining
	_view.is_relay = sync_mode == Sync.RELAY
	_open()
	return await joining.answered


## Where to draw an entity now: predicted for the player, and interpolated for the rest. Zero for
## null, which [member player] is at first.
func position_of(entity: TruetickEntity) -> Vector2:
	if not entity:
		return Vector2.ZERO
	return _motion.position_of(entity, _now()) if _motion else entity.position


## The tick, with its fraction, as of which the others are drawn now.
func seen_tick() -> float:
	return _motion.others.shown_tick(_now()) if _motion else 0.0


## Those to draw now. The player's own start at once.
func projectiles() -> Array[TruetickProjectile]:
	if _motion:
		return _motion.projectiles(_now())
	return []


## The tile that a script has laid on a cell, or an empty String.
func tile_at(cell: Vector2i) -> String:
	return _ground.tiles.get(cell, "")


## Seconds until a skill, item, custom intent or kind of resource is ready. An intent that is sent
## then is never early. In a fast zone it is not late either: the round trip is taken off.
func cooldown(id: String) -> float:
	var lead := stats.round_trip if tick_rate > Walk.USUAL_TICK_RATE else 0.0
	return _cooldowns.remaining(id, _now(), lead)


## To parties and guilds: those that have not lapsed, the oldest first.
func invitations() -> Array[TruetickInvitation]:
	var open: Array[TruetickInvitation] = []
	for invitation: TruetickInvitation in society.invitations:
		if (_now() - _society_told_at) * 1000.0 < invitation.expires_in_ms:
			open.append(invitation)
	return open


func _poll() -> void:
	var messages := _read_messages()
	var attempt := _link.attempt
	var newest: Snapshot
	for message: Variant in messages:
		if message is Snapshot:
			newest = message
	for message: Variant in messages:
		# A listener may have closed the connection.
		if attempt != _link.attempt:
			return
		if message is Snapshot:
			_receive_snapshot(message, message != newest)
		else:
			_receive(message)
	if _decoder.fault and attempt == _link.attempt:
		_reject(_decoder.fault)
	if _now() - _beat_at >= 1.0:
		_beat()


func _on_status(cause: TruetickOutcome) -> void:
	super(cause)
	if status != Status.ONLINE and _motion:
		_motion.own.halt()
	if status == Status.CLOSED:
		_finish_joining(cause if cause else TruetickOutcome.new("closed"))


func _beat() -> void:
	super()
	if status == Status.ONLINE:
		_load_world()


func _ask_to_resume() -> void:
	_resume_asked_at = _now()
	var last := {"tickId": tick_id, "stateHash": state_hash, "zoneId": zone_id}
	_send({"type": "resume", "payload": last})


func _receive(message: Dictionary) -> void:
	var payload := Json.dictionary(message.get("payload"))
	match message.get("type"):
		"welcome":
			_receive_welcome(payload)
		"event":
			_receive_event(Json.text(payload.get("eventType")), Json.nested(payload, ["data"]))
		"player_join":
			player_joined.emit(TruetickPlayerJoin.new(payload))
		"player_leave":
			player_left.emit(TruetickPlayerLeave.new(payload))
		"pong":
			_receive_pong(message)
		"resumed":
			resumed.emit(Json.text(payload.get("status")))
		"causal_catchup_summary":
			caught_up.emit(TruetickSummary.new(payload))
		"error":
			_receive_fault(TruetickFault.new(payload))


func _receive_welcome(welcome: Dictionary) -> void:
	_player_id = Json.text(welcome.get("playerId"))
	token = Json.text(welcome.get("sessionToken", token))
	if status == Status.RECONNECTING:
		_ask_to_resume()
	# A new connection is told only of the groups and the mute that there are.
	if society.party or society.guild or society.blocked or society.invitations:
		_receive_event("society", {})
	if mute:
		_receive_event("unmuted", {})


func _receive_fault(fault: TruetickFault) -> void:
	if fault.code == "kicked" or fault.code == "banned":
		_expulsion = fault
	else:
		faulted.emit(fault)


## For the layer that sends intents.
func _receive_confirmation(_confirmation: Dictionary) -> void:
	pass


## A snapshot that came together with a later one [param was_held].
func _receive_snapshot(snapshot: Snapshot, was_held: bool) -> void:
	if not snapshot.is_full and status != Status.ONLINE:
		_reject("a delta came before a full snapshot")
		return
	var old_zone_id := zone_id
	var old_player := player
	var changes := _view.fold(snapshot)
	var squares := _ground.follow(changes)
	player = entities.get(_player_id, player)
	if not entities.has(_player_id) and not player:
		changes.fault = "the player is not in view"
	elif zone_id != old_zone_id or player != old_player or tick_rate != _motion.tick_rate:
		_motion = Motion.new(_view, player, _now())
		_share_world()
	if player:
		_motion.note_snapshot(snapshot.confirmations, changes, _now(), was_held)
		stats.prediction_error = _motion.own.error
	_cooldowns.follow(tick_id, tick_rate, own.cooldowns, _now())

	var attempt := _link.attempt
	for confirmation: Dictionary in snapshot.confirmations:
		_receive_confirmation(confirmation)
	if zone_id != old_zone_id:
		_cooldowns.forget_refusals()
	if changes.fault:
		_reject(changes.fault)
	elif attempt == _link.attempt:
		_link.mark_online()
		_set_status(Status.ONLINE, null)
		_check(snapshot, changes.is_sound)
	if old_zone_id and zone_id != old_zone_id:
		zone_changed.emit(zone_id, old_zone_id)
	_announce(changes, squares, not snapshot.own.is_empty())
	if snapshot.is_full and status == Status.ONLINE:
		_load_world()


func _check(snapshot: Snapshot, is_sound: bool) -> void:
	stats.hashes_checked += int(snapshot.has_view_hash)
	if snapshot.is_full:
		_is_unsound = false
	if not is_sound and not _is_unsound:
		_is_unsound = true
		stats.desyncs += 1
		desynced.emit(tick_id)
	if _is_unsound and _now() - _resume_asked_at >= _RESUME_GAP_SECONDS:
		_ask_to_resume()


func _announce(changes: Changes, squares: Array[Rect2i], has_own_changed: bool) -> void:
	for entity: TruetickEntity in changes.left:
		entity_left.emit(entity)
	for entity: TruetickEntity in changes.entered:
		entity_entered.emit(entity)
	for entity: TruetickEntity in changes.changed:
		if entities.get(entity.id) == entity:
			entity_changed.emit(entity)
	for square: Rect2i in squares:
		ground_changed.emit(square)
	if has_own_changed:
		own_changed.emit()
	ticked.emit(tick_id)


func _receive_event(type: String, data: Dictionary) -> void:
	match type:
		"muted", "unmuted":
			mute = TruetickSanction.new(data) if type == "muted" else null
		"society":
			society = TruetickSociety.new(data)
			_society_told_at = _now()
		"presence":
			var presence := TruetickPresenceEvent.new(data)
			if presence.player_id in society.online:
				society.online.remove_at(society.online.find(presence.player_id))
			if presence.online:
				society.online.append(presence.player_id)
		"projectile_launched" when _motion:
			_motion.note_launch(TruetickLaunch.new(data), stats.round_trip, _now())
		"projectile_ended" when _motion:
			_motion.note_landing(TruetickProjectileEndedEvent.new(data))
		"shoved" when _motion and Json.text(data.get("entityId")) == _player_id:
			var shove := TruetickShovedEvent.new(data)
			_motion.own.note_shove(shove.target, shove.speed, _now())
	_emit_event(type, data)
	event_received.emit(type, data)


## Fetches the content and the map if they changed. After a failure, each heartbeat tries again.
func _load_world() -> void:
	if map and map.zone_id == zone_id and str(content.get("contentHash")) == _view.content_hash:
		_finish_joining(TruetickOutcome.new())
		return
	if _is_loading:
		return
	_is_loading = true
	var wanted := zone_id
	var new_content := await _fetch_json("/api/content")
	var new_map := await _fetch_json("/api/maps/" + wanted.uri_encode())
	_is_loading = false
	if wanted != zone_id:
		_load_world()
	elif new_content and new_map:
		content = new_content
		map = TruetickMap.new(wanted, new_map)
		walls = map.walls_with(_ground.blocking)
		_share_world()
		world_loaded.emit()
		if status == Status.ONLINE:
			_finish_joining(TruetickOutcome.new())
	elif _joining:
		_finish_joining(TruetickOutcome.new("unavailable", "the content or the map did not come"))
		close()


func _share_world() -> void:
	var is_here := map and map.zone_id == zone_id
	_motion.content = content
	_motion.own.walls = walls if is_here else null
	# Others are walked by the map alone: the server says where anything else holds them up.
	_view.walls = map.walls if is_here else null


func _finish_joining(outcome: TruetickOutcome) -> void:
	var joining := _joining
	_joining = null
	if joining:
		(func() -> void: joining.answered.emit(outcome)).call_deferred()
