class_name Truetick
extends TruetickIntents
## A player in a Truetick world. Add it to the tree, and await [method join].
##
## Each intent and request gives a [TruetickOutcome] to whoever awaits it. Positions are in units,
## and a unit is one tile.


## Walks straight there, sliding along walls. It returns when the walk begins. Without a
## [param direction] in degrees, the player faces the target.
func move(target: Vector2, direction: float = NAN) -> TruetickOutcome:
	var data := {"position": Json.from_point(target)}
	if is_finite(direction):
		data["direction"] = direction
	return await act("move", data)


## Walks along [param heading] until another move, or stops if that is zero. It is one order to the
## map's edge, so call it only when the heading changes.
func steer(heading: Vector2) -> TruetickOutcome:
	if heading.is_zero_approx() or not map:
		return await stop()
	var from := _motion.own.step_end(_now())
	var way := heading.normalized()
	var last := Vector2(map.size) - Vector2(0.01, 0.01)
	var reach := INF
	for axis: int in 2:
		var room := ((last[axis] if way[axis] > 0.0 else 0.0) - from[axis]) / way[axis]
		# An axis that is already at the edge slides along it.
		if room >= 1.0:
			reach = minf(reach, room)
	return await move((from + way * (reach if is_finite(reach) else 1.0)).clamp(Vector2.ZERO, last))


## Stops where the player sees itself, even if the server is not there yet.
func stop() -> TruetickOutcome:
	return await move(_motion.own.step_end(_now()) if _motion else Vector2.ZERO)


## Without a skill, the basic attack.
func attack(target_id: String, skill_id: String = "") -> TruetickOutcome:
	return await act("attack", _given({"targetId": target_id, "skillId": skill_id}))


## On an entity, or without one on oneself.
func use_skill(skill_id: String, target_id: String = "") -> TruetickOutcome:
	return await act("useSkill", _given({"skillId": skill_id, "targetId": target_id}))


func use_skill_at(skill_id: String, target: Vector2) -> TruetickOutcome:
	return await act("useSkill", {"skillId": skill_id, "position": Json.from_point(target)})


## At a place, or in its direction. The server tests it against the others where they are drawn
## now, as far as the connection's delay explains that.
func aim(skill_id: String, target: Vector2) -> TruetickOutcome:
	var data := {"skillId": skill_id, "position": Json.from_point(target), "seenTick": seen_tick()}
	return await act("aimSkill", data)


## [param type] is talk, trade, gather, pickup or use.
func interact(target_id: String, type: String) -> TruetickOutcome:
	return await act("interact", {"targetId": target_id, "interactionType": type})


## Answers a dialogue, by a place in its choices, from 0.
func choose(npc_id: String, choice: int) -> TruetickOutcome:
	return await act(
		"interact", {"targetId": npc_id, "interactionType": "choose", "choice": choice}
	)


## Prices move, so give the one that the player saw as [param max_price].
func buy(
	npc_id: String, item_id: String, quantity: int = 1, max_price: int = -1
) -> TruetickOutcome:
	var deal := _given({"itemId": item_id, "quantity": quantity, "maxPrice": max_price}, "maxPrice")
	return await act("interact", {"targetId": npc_id, "interactionType": "trade", "buy": deal})


## Prices move, so give the one that the player saw as [param min_price].
func sell(
	npc_id: String, item_id: String, quantity: int = 1, min_price: int = 0
) -> TruetickOutcome:
	var deal := {"itemId": item_id, "quantity": quantity, "minPrice": min_price}
	return await act("interact", {"targetId": npc_id, "interactionType": "trade", "sell": deal})


## Here and below, [param item_id] is a stack's id or a template's.
func use_item(item_id: String) -> TruetickOutcome:
	return await act("inventory", {"subAction": "use", "itemId": item_id})


func equip(item_id: String) -> TruetickOutcome:
	return await act("inventory", {"subAction": "equip", "itemId": item_id})


## To [param slot] of the bag, if that is given and free.
func unequip(item_id: String, slot: int = -1) -> TruetickOutcome:
	var data := {"subAction": "unequip", "itemId": item_id, "targetSlot": slot}
	return await act("inventory", _given(data, "targetSlot"))


## Merges with what is in [param slot], or swaps.
func move_item(item_id: String, slot: int) -> TruetickOutcome:
	return await act("inventory", {"subAction": "move", "itemId": item_id, "targetSlot": slot})


## Without a [param quantity], the whole stack.
func drop_item(item_id: String, quantity: int = -1) -> TruetickOutcome:
	var data := {"subAction": "drop", "itemId": item_id, "quantity": quantity}
	return await act("inventory", _given(data, "quantity"))


## One of the world's own intents, which [member content] lists.
func custom(intent_name: String, arguments: Dictionary = {}) -> TruetickOutcome:
	return await act("custom", {"name": intent_name, "arguments": arguments})


## The same, from a name and arguments as [code]WorldTypes.Intents[/code] makes them.
func send_custom(intent: Dictionary) -> TruetickOutcome:
	return await custom(str(intent.get("name", "")), Json.nested(intent, ["arguments"]))


## A click in the panel. [param values] are what its fields hold, and a clicked stack as "item".
func click(clicked: TruetickPanelClick, values: Dictionary = {}) -> TruetickOutcome:
	var declared := Json.nested(content, ["intents", clicked.intent, "arguments"])
	var arguments := clicked.arguments.duplicate()
	for key: String in values:
		if declared.has(key) and not arguments.has(key):
			arguments[key] = values[key]
	return await custom(clicked.intent, arguments)


func close_panel() -> TruetickOutcome:
	return await act("closePanel")


## Asks a player nearby. [member own] says how invitations and the trade stand.
func invite_to_trade(player_id: String) -> TruetickOutcome:
	return await act("trade", {"subAction": "invite", "targetId": player_id})


func accept_trade(player_id: String) -> TruetickOutcome:
	return await act("trade", {"subAction": "accept", "targetId": player_id})


func decline_trade(player_id: String) -> TruetickOutcome:
	return await act("trade", {"subAction": "decline", "targetId": player_id})


## Replaces the whole offer. [param quantities] are by item id.
func offer_in_trade(quantities: Dictionary, gold: int = 0) -> TruetickOutcome:
	var items := []
	for item_id: String in quantities:
		items.append({"itemId": item_id, "quantity": quantities[item_id]})
	return await act("trade", {"subAction": "offer", "items": items, "gold": gold})


## Give the revision that the player looked at: the server refuses if anything changed since.
func confirm_trade(revision: int) -> TruetickOutcome:
	return await act("trade", {"subAction": "confirm", "revision": revision})


func cancel_trade() -> TruetickOutcome:
	return await act("trade", {"subAction": "cancel"})


## [param channel] is local, global, party or guild. False if it was not sent, as when offline.
func chat(message: String, channel: String = "local") -> bool:
	return _say({"message": message, "channel": channel})


## To a player's id, or to a name that only one player online has.
func whisper(to: String, message: String) -> bool:
	return _say({"message": message, "channel": "whisper", "to": to})


func create_guild(guild_name: String) -> TruetickOutcome:
	return await _request("social", {"group": "guild", "operation": "create", "name": guild_name})


## Here and below, [param group] is party or guild.
func invite(group: String, id_or_name: String) -> TruetickOutcome:
	return await _social(group, "invite", id_or_name)


## Joins the player who asked.
func accept(group: String, player_id: String) -> TruetickOutcome:
	return await _social(group, "accept", player_id)


func decline(group: String, player_id: String) -> TruetickOutcome:
	return await _social(group, "decline", player_id)


func kick(group: String, player_id: String) -> TruetickOutcome:
	return await _social(group, "kick", player_id)


func pass_lead(group: String, player_id: String) -> TruetickOutcome:
	return await _social(group, "lead", player_id)


## Makes a member of the guild an officer.
func promote(player_id: String) -> TruetickOutcome:
	return await _social("guild", "promote", player_id)


func demote(player_id: String) -> TruetickOutcome:
	return await _social("guild", "demote", player_id)


func leave(group: String) -> TruetickOutcome:
	return await _social(group, "leave", "")


func disband(group: String) -> TruetickOutcome:
	return await _social(group, "disband", "")


## Keeps a player's chat and invitations away.
func block(id_or_name: String) -> TruetickOutcome:
	return await _request("block", {"player": id_or_name})


func unblock(id_or_name: String) -> TruetickOutcome:
	return await _request("unblock", {"player": id_or_name})


func _say(payload: Dictionary) -> bool:
	return Encoder.is_sendable(payload) and _send({"type": "chat", "payload": payload})


func _social(group: String, operation: String, other: String) -> TruetickOutcome:
	return await _request(
		"social", _given({"group": group, "operation": operation, "player": other})
	)


## Without its empty texts, and without the number [param optional] if that is negative.
static func _given(data: Dictionary, optional: String = "") -> Dictionary:
	for key: String in data.keys():
		if is_same(data[key], "") or (key == optional and data[key] < 0):
			data.erase(key)
	return data
