extends RefCounted
## Confirmations, and the events that have records of their own, as JSON would have carried them.

const Reader := preload("reader.gd")
const Tables := preload("../generated/tables.gd")

const ACTION_TEXTS := {
	Tables.ACTION_FIELD_TARGET_ID: "targetId",
	Tables.ACTION_FIELD_SKILL_ID: "skillId",
	Tables.ACTION_FIELD_INTERACTION_TYPE: "interactionType",
	Tables.ACTION_FIELD_SUB_ACTION: "subAction",
}


## Empty for a record of a later version.
static func read_event(kind: int, body: Reader, tick: int) -> Dictionary:
	if kind == Tables.RECORD_ACTION or kind == Tables.RECORD_UNSTAMPED_ACTION:
		return {
			"eventType": "action", "data": _read_action(body, tick, kind == Tables.RECORD_ACTION)
		}
	if not Tables.EVENTS.has(kind):
		return {}
	var forms: Dictionary = Tables.EVENTS[kind][1]
	var data := {}
	for key: String in forms:
		data[key] = _read_value(forms[key], body)
		if forms[key] == "maybeText" and data[key] == "":
			data.erase(key)
	return {"eventType": Tables.EVENTS[kind][0], "data": data}


static func read_confirmation(body: Reader, tick: int) -> Dictionary:
	var flags := body.byte()
	var confirmation := {"clientIntentId": body.text()}
	if flags & Tables.CONFIRMATION_FLAG_EARLIER_TICK:
		tick = body.varint()
	var is_stamped := flags & Tables.CONFIRMATION_FLAG_UNSTAMPED == 0
	confirmation["serverTruth"] = _read_truth(body, tick, is_stamped)
	confirmation["success"] = flags & Tables.CONFIRMATION_FLAG_REFUSED == 0
	if flags & Tables.CONFIRMATION_FLAG_REFUSED:
		confirmation["reason"] = body.text()
	if flags & Tables.CONFIRMATION_FLAG_COOLDOWN:
		confirmation["cooldownRemainingTicks"] = body.varint()
	return confirmation


static func _read_value(form: String, body: Reader) -> Variant:
	match form:
		"number":
			return body.varint()
		"flag":
			return body.byte() != 0
		"position":
			return body.position()
		"items":
			var items := []
			var count := body.varint()
			while items.size() < count and body.fault.is_empty():
				items.append({"id": body.text(), "quantity": body.varint()})
			return items
	return body.text()


static func _read_truth(body: Reader, tick: int, is_stamped: bool) -> Dictionary:
	return {
		"tickId": tick,
		"logicalIndex": body.varint() if is_stamped else 0,
		"receivedOrder": body.varint() if is_stamped else 0,
		"canonicalIntentHash": Reader.hex(body.digest() if is_stamped else 0),
	}


static func _read_action(body: Reader, tick: int, is_stamped: bool) -> Dictionary:
	var data := {"characterId": body.text(), "action": body.text(), "position": body.position()}
	data["serverTruth"] = _read_truth(body, tick, is_stamped)
	while body.has_more():
		var header := body.varint()
		var value: Variant = body.field(header)
		if value is String and ACTION_TEXTS.has(header >> 2):
			data[ACTION_TEXTS[header >> 2]] = value
		elif value is Reader and header >> 2 == Tables.ACTION_FIELD_TARGET:
			data["target"] = value.position()
	return data
