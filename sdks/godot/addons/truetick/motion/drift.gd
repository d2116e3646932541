extends RefCounted
## How far from its true place something is still drawn. Small drift stays and a large leap snaps.

const IGNORED_UNITS := 0.1
const SNAP_UNITS := 3.0
## Slow enough that easing away half a unit never turns a walker round.
const EASE_SECONDS := 0.15

var _offset := Vector2.ZERO
var _easing_since := INF


func add(by: Vector2, now: float, snap_units: float = SNAP_UNITS) -> void:
	if by == Vector2.ZERO:
		return
	var total := at(now) + by
	_offset = Vector2.ZERO if by.length() > snap_units else total
	_easing_since = INF if total.length() < IGNORED_UNITS else now


func at(now: float) -> Vector2:
	var left := exp(-maxf(now - _easing_since, 0.0) / EASE_SECONDS)
	return Vector2.ZERO if left < 0.002 else _offset * left
