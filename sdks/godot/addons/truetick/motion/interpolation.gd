extends RefCounted
## Everyone else is drawn a little in the past, between two positions that have both arrived.

const Changes := preload("../state/changes.gd")
const Drift := preload("drift.gd")
const TrackedEntity := preload("../state/tracked_entity.gd")

## A second at the highest rate.
const KEPT_TICKS := 64
const JITTER_WINDOW_SECONDS := 3
const MAX_JITTER_SECONDS := 0.4
## The playback clock runs at most this much fast or slow while it adapts.
const MAX_CLOCK_SKEW := 0.1

var _tick_rate: int
var _tick := -2
## For each recent snapshot, its time of arrival less its tick's time.
var _lateness: Array[float] = []
var _lag_from := 0.0
var _lag_to := 0.0
var _lag_since := 0.0


func _init(tick_rate: int) -> void:
	_tick_rate = tick_rate


func record(
	tick: int, entities: Array[TrackedEntity], changes: Changes, now: float, was_held: bool
) -> void:
	var is_unbroken := tick == _tick + 1
	_tick = tick
	if not is_unbroken:
		_lateness.clear()
	# When a snapshot came that was held back says nothing of the way's delay.
	if not was_held:
		_adapt_clock(now)
	for entity: TrackedEntity in changes.entered if is_unbroken else entities:
		entity.track.resize(KEPT_TICKS)
		entity.track_began = tick
		entity.drift = null
	for entity: TrackedEntity in changes.corrections:
		_shift(entity, changes.corrections[entity], now)
	var slot := posmod(tick, KEPT_TICKS)
	for entity: TrackedEntity in entities:
		var track := entity.track
		var position := entity.position
		track[slot] = position
		if position.distance_to(track[slot - 1]) > Drift.SNAP_UNITS:
			entity.track_began = tick


## With its fraction.
func shown_tick(now: float) -> float:
	return minf((now - _lag(now)) * _tick_rate - 1.0, _tick)


func position_of(entity: TrackedEntity, now: float) -> Vector2:
	if entity.track.is_empty():
		return entity.position
	var tick := maxf(shown_tick(now), maxi(entity.track_began, _tick - KEPT_TICKS + 1))
	var from := entity.track[floori(tick) % KEPT_TICKS]
	var shown := from.lerp(entity.track[ceili(tick) % KEPT_TICKS], tick - floorf(tick))
	return shown + entity.drift.at(now) if entity.drift else shown


func _shift(entity: TrackedEntity, by: Vector2, now: float) -> void:
	for slot: int in KEPT_TICKS:
		entity.track[slot] += by
	if not entity.drift:
		entity.drift = Drift.new()
	entity.drift.add(-by, now)


## Plays back as late as the latest recent snapshot came, so that jitter leaves no gaps.
func _adapt_clock(now: float) -> void:
	_lateness.append(now - float(_tick) / _tick_rate)
	if _lateness.size() > JITTER_WINDOW_SECONDS * _tick_rate:
		_lateness.pop_front()
	var current := _lag(now)
	_lag_to = minf(_lateness.max(), _lateness.min() + MAX_JITTER_SECONDS)
	var is_close := _lateness.size() > 1 and absf(_lag_to - current) <= MAX_JITTER_SECONDS
	_lag_from = current if is_close else _lag_to
	_lag_since = now


func _lag(now: float) -> float:
	return move_toward(_lag_from, _lag_to, maxf(now - _lag_since, 0.0) * MAX_CLOCK_SKEW)
