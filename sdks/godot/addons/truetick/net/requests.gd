extends RefCounted
## Intents and social requests that have no answer yet, oldest first.

## The server's burst, and within the 64 intents that it recognises when they are sent again.
const MAX_INTENTS := 60
## A social request's answer is lost if it comes while the player is between zones.
const SOCIAL_WAIT_SECONDS := 10.0

var _intents := {}
var _social := {}
var _count := 0


class TruetickRequest:
	signal answered(outcome: TruetickOutcome)

	var id: String
	var message: Dictionary
	## Of an attack or a skill.
	var cast: TruetickCast
	var sent_at := 0.0
	var sendings := 0
	## Whether the next heartbeat is to send it once more.
	var is_due := false


func is_full() -> bool:
	return _intents.size() >= MAX_INTENTS


func intents() -> Array:
	return _intents.values()


## It gives the message its id.
func add(message: Dictionary, now: float) -> TruetickRequest:
	_count += 1
	var request := TruetickRequest.new()
	request.id = String.num_int64(_count, 36)
	request.message = message
	request.sent_at = now
	message["clientIntentId"] = request.id
	(_intents if message["type"] == "intent" else _social)[request.id] = request
	return request


## Null if it was answered before. Whoever awaits it goes on when this frame's news is all in.
func settle(id: String, outcome: TruetickOutcome) -> TruetickRequest:
	var request: TruetickRequest = _intents.get(id, _social.get(id))
	if _intents.erase(id) or _social.erase(id):
		(func() -> void: request.answered.emit(outcome)).call_deferred()
	return request


## A limit on an intent that was sent again says nothing of its first sending. False for any
## other, which has then surely not run.
func retry(id: String) -> bool:
	var intent: TruetickRequest = _intents.get(id)
	if intent and intent.sendings > 1:
		intent.is_due = true
	return intent != null and intent.is_due


## Gives up the social requests that are overdue at this time.
func expire_social(now: float) -> void:
	for request: TruetickRequest in _social.values():
		if now - request.sent_at >= SOCIAL_WAIT_SECONDS:
			settle(request.id, TruetickOutcome.new("interrupted"))
