extends RefCounted
## Estimates that err late: they count from when a snapshot arrived, which is after its tick, and
## never run more than one tick past the last snapshot.

const Json := preload("../codec/json.gd")

var _ready_ticks := {}
var _refused_until_ticks := {}
## By intent id, the [id, seconds] of the cooldown that an unanswered intent would start.
var _expected := {}
var _tick := 0
var _tick_arrived := 0.0
var _tick_rate := 1


func expect(intent_id: String, id: String, seconds: float) -> void:
	_expected[intent_id] = [id, seconds]


func settle(intent_id: String, outcome: TruetickOutcome) -> void:
	if _expected.has(intent_id) and outcome.cooldown_remaining_ticks > 0:
		var ready_tick := outcome.server_truth.tick_id + outcome.cooldown_remaining_ticks
		_refused_until_ticks[_expected[intent_id][0]] = ready_tick
	_expected.erase(intent_id)


## A portal's first snapshot may carry refusals that count in the old zone's ticks.
func forget_refusals() -> void:
	_refused_until_ticks.clear()


func follow(tick: int, tick_rate: int, ready_ticks: Dictionary, now: float) -> void:
	# Ticks belong to a zone, so after a jump the old ones may mean nothing.
	if tick != _tick + 1 or tick_rate != _tick_rate:
		forget_refusals()
	_ready_ticks = ready_ticks
	_tick = tick
	_tick_rate = tick_rate
	_tick_arrived = now


## [param lead] is how much sooner an intent may be sent, since it and the news both take time.
func remaining(id: String, now: float, lead: float) -> float:
	var ready_tick := maxi(Json.integer(_ready_ticks.get(id)), _refused_until_ticks.get(id, 0))
	var passed := clampf(now - _tick_arrived, 0.0, 1.0 / _tick_rate)
	var known := float(ready_tick - _tick) / _tick_rate - passed - lead
	if known > 0.0:
		return known
	for expected: Array in _expected.values():
		if expected[0] == id:
			return expected[1]
	return 0.0
