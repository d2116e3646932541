class_name TruetickIntents
extends TruetickSession
## Sends intents and requests, and pairs each with its answer. Use [Truetick], which builds on this.

## The player's own at once, and others' when the server relays them.
signal cast_started(cast: TruetickCast)
signal cast_cancelled(cast: TruetickCast, outcome: TruetickOutcome)

var _requests := Requests.new()
var _newest_move_id := ""


## Sends any intent, as the protocol has it. It runs once, even if the connection breaks.
func act(action: String, data: Dictionary = {}) -> TruetickOutcome:
	if status == Status.CLOSED or not _motion:
		return TruetickOutcome.new("closed")
	if not Encoder.is_sendable(data):
		return TruetickOutcome.new("malformed")
	if action == "move":
		# The codec would turn hundredths beyond 32 bits into some real place.
		if not (data.get("position") is Dictionary and Json.point(data["position"]).length() < 2e7):
			return TruetickOutcome.new("malformed")
		for older: Requests.TruetickRequest in _requests.intents():
			if status != Status.ONLINE and older.message["payload"]["action"] == "move":
				_settle(older.id, TruetickOutcome.new("superseded"))
	if _requests.is_full():
		return TruetickOutcome.new("queue_full")

	var message := {"type": "intent", "payload": {"action": action, "data": data.duplicate(true)}}
	# So that one which a portal overtakes fails, and does not run in another zone.
	if action != "inventory" and action != "trade":
		message["zoneId"] = zone_id
	var intent := _requests.add(message, _now())
	if action == "move":
		_newest_move_id = intent.id
	intent.cast = _cast_of(_player_id, action, data, "position")
	if intent.cast:
		intent.cast.intent_id = intent.id
	if status == Status.ONLINE:
		_transmit(intent)
	_expect_cooldown(intent, action, data)
	if intent.cast:
		cast_started.emit(intent.cast)
	return await intent.answered


## Unlike an intent, it is not sent again.
func _request(type: String, payload: Dictionary) -> TruetickOutcome:
	if not Encoder.is_sendable(payload):
		return TruetickOutcome.new("malformed")
	var request := _requests.add({"type": type, "payload": payload}, _now())
	if not _send(request.message):
		_requests.settle(request.id, TruetickOutcome.new("offline"))
	return await request.answered


func _transmit(intent: Requests.TruetickRequest) -> void:
	var payload: Dictionary = intent.message["payload"]
	# The server does not recognise a move that it has run, so an old one would undo a newer one.
	if payload["action"] == "move" and intent.id != _newest_move_id:
		_settle(intent.id, TruetickOutcome.new("superseded"))
		return
	_send(intent.message)
	intent.sendings += 1
	intent.is_due = false
	if intent.message.get("zoneId") != zone_id:
		return
	if payload["action"] == "move":
		_motion.predict_move(intent.id, Json.point(payload["data"]["position"]), _now())
	elif intent.cast and intent.sendings == 1 and cooldown(intent.cast.skill_id) == 0.0:
		_motion.predict_cast(intent.cast, _now())


func _expect_cooldown(intent: Requests.TruetickRequest, action: String, data: Dictionary) -> void:
	var id := intent.cast.skill_id if intent.cast else ""
	if action == "custom":
		id = str(data.get("name"))
	elif data.get("interactionType") == "gather" and entities.has(data.get("targetId")):
		id = entities[data["targetId"]].template_id
	elif action == "inventory" and data.get("subAction") == "use":
		id = str(data.get("itemId"))
		for stack: TruetickInventoryStack in own.inventory:
			if stack.item_id == id:
				id = stack.template_id
	var known := Json.nested(content, ["intents" if action == "custom" else "skills", id])
	# A cast's cooldown begins only when the cast is finished.
	if id and not known.has("cast"):
		_cooldowns.expect(intent.id, id, Json.number(known.get("cooldownSeconds", 0.1)))


## Null unless it is an attack or a skill. [param place] is the key of where it is aimed.
func _cast_of(
	character_id: String, action: String, data: Dictionary, place: String
) -> TruetickCast:
	if action not in ["attack", "useSkill", "aimSkill"]:
		return null
	var cast := TruetickCast.new()
	cast.character_id = character_id
	cast.skill_id = Json.text(data.get("skillId", content.get("basicAttack")))
	cast.target_id = Json.text(data.get("targetId"))
	cast.has_position = data.has(place)
	cast.position = Json.point(data.get(place))
	return cast


func _settle(id: String, outcome: TruetickOutcome) -> void:
	var request := _requests.settle(id, outcome)
	if not request:
		return
	_cooldowns.settle(id, outcome)
	if not outcome.success and _motion:
		_motion.note_refused(id)
		if request.cast:
			cast_cancelled.emit(request.cast, outcome)


func _on_status(cause: TruetickOutcome) -> void:
	super(cause)
	if status != Status.ONLINE:
		_requests.expire_social(INF)
	if status == Status.ONLINE:
		for intent: Requests.TruetickRequest in _requests.intents():
			_transmit(intent)
	elif status == Status.CLOSED:
		for intent: Requests.TruetickRequest in _requests.intents():
			_settle(intent.id, TruetickOutcome.new("closed"))


func _beat() -> void:
	super()
	_requests.expire_social(_now())
	for intent: Requests.TruetickRequest in _requests.intents():
		if intent.is_due and status == Status.ONLINE:
			_transmit(intent)


func _receive_confirmation(confirmation: Dictionary) -> void:
	var outcome := TruetickOutcome.new(confirmation.get("reason", ""))
	outcome.success = confirmation["success"]
	outcome.cooldown_remaining_ticks = confirmation.get("cooldownRemainingTicks", 0)
	outcome.server_truth = TruetickServerTruth.new(confirmation["serverTruth"])
	_settle(confirmation["clientIntentId"], outcome)


func _receive_fault(fault: TruetickFault) -> void:
	var id := fault.client_intent_id
	if id.is_empty():
		super(fault)
	elif not (fault.code in ["rate_limited", "queue_full"] and _requests.retry(id)):
		var reason := fault.reason if fault.reason else fault.code
		var outcome := TruetickOutcome.new(reason, fault.message)
		outcome.success = false
		_settle(id, outcome)


func _receive_event(type: String, data: Dictionary) -> void:
	super(type, data)
	var actor := Json.text(data.get("characterId"))
	if type == "social_done":
		_settle(Json.text(data.get("clientIntentId")), TruetickOutcome.new())
	elif type == "action" and actor != _player_id and content:
		var cast := _cast_of(actor, Json.text(data.get("action")), data, "target")
		if cast:
			cast_started.emit(cast)
