extends RefCounted
## The player's own walk, ahead of the server. Points are fine ones, and speeds are in hundredths.
##
## The client takes steps of one tick by its own clock. A move's confirmation says at which tick the
## server began it, which pairs every later tick with a local step. Each snapshot's position is then
## walked on through the steps taken since. The rule is exact, so however late a snapshot comes,
## the result differs from the prediction only when the server really did something else.

const Drift := preload("drift.gd")
const Walk := preload("walk.gd")

## Without word from the server, the walk stops this far ahead of it.
const MAX_LEAD_SECONDS := 1.5
## As a target, it means that the player stands.
const NOWHERE := Vector2i.MIN

## How far the last snapshot moved the prediction, in units.
var error := 0.0
## Null while the map loads. The position then follows the server's.
var walls: TruetickWalls

var _tick_rate: int
var _from: _Stance
var _to: _Stance
var _step := 0
var _step_began: float
## The step at whose end the server's last position stands.
var _known_step := 0
var _speed := 0
var _last_tick := 0
var _last_truth := NOWHERE
## As far as the server has told.
var _shove: _Shove
var _running: _Order
## As many as there are unconfirmed moves, which the intent queue bounds.
var _unconfirmed: Array[_Order] = []
## However far the next snapshot takes the player back, that is no teleport.
var _has_lost_dash := false
var _drift := Drift.new()


## A dash or a knock-back.
class _Shove:
	var target: Vector2i
	var speed: int

	func _init(end: Vector2, units_a_second: float) -> void:
		target = Walk.to_fine(end)
		speed = roundi(units_a_second * 100.0)


class _Order:
	var id := ""
	var target := NOWHERE
	## Comes before the walk to the target.
	var dash: _Shove
	var first_step := 0
	var first_tick := 0


## A place at the end of a step, with the shove that goes on from there.
class _Stance:
	var at: Vector2i
	var shove: _Shove

	func _init(place: Vector2i, going_on: _Shove = null) -> void:
		at = place
		shove = going_on


func _init(start: Vector2, tick_rate: int, now: float) -> void:
	_tick_rate = tick_rate
	_to = _Stance.new(Walk.to_fine(start))
	_from = _to
	_step_began = now


## Where to draw the player. It is never inside a wall.
func position(now: float) -> Vector2:
	_advance(now)
	var shown := _exact_position(now) + _drift.at(now)
	var rounded := Walk.to_hundredths(shown) / 100.0
	if walls and (walls.blocks(shown.floor()) or walls.blocks(rounded.floor())):
		var corner := Walk.to_units(_to.at).floor()
		return shown.clamp(corner, corner + Vector2(0.99, 0.99))
	return shown


## Where the current step or shove ends: the nearest place to stop without turning back.
func step_end(now: float) -> Vector2:
	_advance(now)
	var shove := _shove_at(_step + 1, _to)
	return Walk.to_units(shove.target if shove else _to.at)


func walk_to(id: String, target: Vector2, now: float) -> void:
	var order := _begin(id, Walk.to_fine(target), now)
	order.target = Walk.to_fine(target)
	_add(order, now)


func stand(id: String, now: float) -> void:
	_advance(now)
	_add(_begin(id, _to.at, now), now)


## [param end_from] says where a dash ends, given where it begins. An unfinished walk then goes on.
func dash(id: String, speed: float, end_from: Callable, now: float) -> void:
	var order := _begin(id, NOWHERE, now)
	var start := _to.at if order.first_step > _step else _from.at
	var before := _target_at(order.first_step)
	order.target = NOWHERE if before == start else before
	order.dash = _Shove.new(end_from.call(Walk.to_units(start)), speed)
	_add(order, now)


## A dash or a knock-back, which the server tells of after the snapshot in which it began.
func note_shove(target: Vector2, speed: float, now: float) -> void:
	if _last_truth == NOWHERE:
		return
	_advance(now)
	_shove = null if Walk.to_fine(target) == _last_truth else _Shove.new(target, speed)
	if not _running:
		_running = _Order.new()
		_running.first_step = _known_step
		_running.first_tick = _last_tick
	_replay(now, INF)


## The server began this order at [param tick].
func confirm(id: String, tick: int) -> void:
	var index := _index_of(id)
	if index < 0:
		return
	var order := _unconfirmed[index]
	_unconfirmed.assign(_unconfirmed.slice(index + 1))
	order.first_tick = tick
	# A move waits for a shove to end, so how long it was on its way makes no difference.
	if _shove and _running and not order.dash:
		order.first_tick = _running.first_tick + order.first_step - _running.first_step
	_running = order
	if order.dash:
		_shove = order.dash


func refuse(id: String) -> void:
	var index := _index_of(id)
	if index >= 0:
		_has_lost_dash = _has_lost_dash or _unconfirmed[index].dash != null
		_unconfirmed.remove_at(index)


## The server drops a character's order when it dies or disconnects.
func halt() -> void:
	_running = null
	_shove = null
	_unconfirmed.clear()


func reconcile(tick: int, server_position: Vector2, units_a_second: float, now: float) -> void:
	_advance(now)
	var truth := Walk.to_fine(server_position)
	var speed := roundi(units_a_second * 100.0)
	if not _shove and _was_stopped(tick, truth, speed):
		_running = null
	if _shove and (truth == _shove.target or truth == _last_truth):
		_shove = null
	_last_tick = tick
	_last_truth = truth
	_speed = speed
	_replay(now, INF if _has_lost_dash else Drift.SNAP_UNITS)
	_has_lost_dash = false


## An order with its first step. [param stops_at] is where it ends, if it is a walk.
func _begin(id: String, stops_at: Vector2i, now: float) -> _Order:
	_advance(now)
	var is_moving := _from.at != _to.at
	if not is_moving and not _is_too_far_ahead():
		# From rest, a step begins this instant.
		_step += 1
		_step_began = now
	var ends_here := stops_at == _to.at or _target_at(_step + 1) == _to.at
	var waits := (is_moving and (ends_here or _phase(now) > 0.5)) or _is_too_far_ahead()
	var previous := _unconfirmed[-1] if _unconfirmed else _running
	var order := _Order.new()
	order.id = id
	order.first_step = maxi(_step + int(waits), previous.first_step if previous else 0)
	return order


func _add(order: _Order, now: float) -> void:
	var before := _exact_position(now)
	_unconfirmed.append(order)
	if order.first_step == _step:
		_to = _walk(_from, _step)
	_drift.add(before - _exact_position(now), now)


## Walks the server's position on through the steps that have been taken since.
func _replay(now: float, snap_units: float) -> void:
	var before := _exact_position(now)
	var truth_step := _running.first_step + _last_tick - _running.first_tick if _running else _step
	if _unconfirmed:
		truth_step = mini(truth_step, _unconfirmed[0].first_step - 1)
	# Ticks that leap back would leave any number of steps to walk.
	truth_step = maxi(truth_step, _step - ceili(2.0 * MAX_LEAD_SECONDS * _tick_rate))
	var from := _Stance.new(_from.at + _last_truth - _to.at, _from.shove)
	var to := _Stance.new(_last_truth, _shove)
	for taken: int in maxi(_step - truth_step, 0):
		from = to
		to = _walk(to, truth_step + taken + 1)

	error = 0.0
	# A late stop makes the server overshoot and turn back, which the player need not see.
	if not _is_coming_here(to):
		if truth_step > _step:
			# The server's clock is ahead of this one, which is no error of the prediction's.
			_step = truth_step
			_step_began = now
			_from = _to
		else:
			error = Walk.to_units(_to.at - to.at).length()
			_from = from
		_to = to
	_known_step = mini(truth_step, _step)
	if _running and not _shove and _running.target in [_last_truth, NOWHERE]:
		_running = null
	_drift.add(before - _exact_position(now), now, snap_units)


## A patch or a teleport drops the order unannounced: the server stands where it could walk.
func _was_stopped(tick: int, truth: Vector2i, speed: int) -> bool:
	if not _running or not walls or _running.target == NOWHERE or truth != _last_truth:
		return false
	if _last_tick < _running.first_tick or _last_tick >= tick:
		return false
	var to := Walk.stride(walls, truth, _running.target, mini(speed, _speed), _tick_rate)
	return maxi(absi(to.x - truth.x), absi(to.y - truth.y)) >= Walk.FINE_PARTS


## Whether the prediction has reached its last target, and the server will from where it is.
func _is_coming_here(server: _Stance) -> bool:
	if _target_at(_step + 1) != _to.at or _speed == 0 or server.shove or not walls:
		return false
	var from := Walk.to_units(server.at)
	var to := Walk.to_units(_to.at)
	return from.distance_to(to) <= Drift.SNAP_UNITS and walls.is_clear(from, to)


func _is_too_far_ahead() -> bool:
	return _step - _known_step >= MAX_LEAD_SECONDS * _tick_rate


func _advance(now: float) -> void:
	while _phase(now) >= 1.0:
		_from = _to
		if _is_too_far_ahead():
			_step_began = now
			return
		_step += 1
		_step_began += 1.0 / _tick_rate
		_to = _walk(_from, _step)


func _index_of(id: String) -> int:
	for index: int in _unconfirmed.size():
		if _unconfirmed[index].id == id:
			return index
	return -1


func _target_at(step: int) -> Vector2i:
	var target := _running.target if _running else NOWHERE
	for order: _Order in _unconfirmed:
		if order.first_step <= step:
			target = order.target
	return target


func _shove_at(step: int, from: _Stance) -> _Shove:
	var shove := from.shove
	for order: _Order in _unconfirmed:
		if order.dash and order.first_step == step:
			shove = order.dash
	return shove


func _walk(from: _Stance, step: int) -> _Stance:
	var shove := _shove_at(step, from)
	var target := shove.target if shove else _target_at(step)
	if target == NOWHERE or not walls:
		return from
	var to := Walk.stride(walls, from.at, target, shove.speed if shove else _speed, _tick_rate)
	return _Stance.new(to, null if to == from.at or to == target else shove)


func _phase(now: float) -> float:
	return maxf(now - _step_began, 0.0) * _tick_rate


func _exact_position(now: float) -> Vector2:
	return Walk.to_units(_from.at).lerp(Walk.to_units(_to.at), _phase(now))
