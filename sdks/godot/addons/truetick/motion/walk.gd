extends RefCounted
## The server's walking rule, in its integers. A fine point is in 600ths of a hundredth.

## Of a zone that sets none. At this rate the rule counts in whole hundredths.
const USUAL_TICK_RATE := 10
const FINE_PARTS := 600
const FINE_UNIT := 100 * FINE_PARTS
## Of a tick's walk, in units. It bounds the work that a broken speed can cause.
const MAX_STRIDE := 256


static func to_hundredths(position: Vector2) -> Vector2i:
	return Vector2i(roundi(position.x * 100.0), roundi(position.y * 100.0))


static func to_fine(position: Vector2) -> Vector2i:
	return to_hundredths(position) * FINE_PARTS


static func to_units(fine: Vector2i) -> Vector2:
	return Vector2(fine.x / float(FINE_UNIT), fine.y / float(FINE_UNIT))


## One tick's walk between fine points, at [param speed] hundredths a second.
@warning_ignore("integer_division")
static func stride(
	walls: TruetickWalls, from: Vector2i, target: Vector2i, speed: int, tick_rate: int
) -> Vector2i:
	var scale := FINE_PARTS if tick_rate == USUAL_TICK_RATE else 1
	var unit := FINE_UNIT / scale
	var at := from / scale
	var goal := target / scale
	var left := mini(roundi(speed * unit / (100.0 * tick_rate)), MAX_STRIDE * unit)
	# At most a unit at a time, so that no wall is stepped over.
	while left > 0 and at != goal:
		var part := mini(left, unit)
		left -= unit
		var gap := goal - at
		var squared := gap.x * gap.x + gap.y * gap.y
		var distance := int(sqrt(squared))
		if distance * distance < squared:
			distance += 1
		distance = maxi(distance, part)
		var to := at + Vector2i(gap.x * part / distance, gap.y * part / distance)
		var cell := at / unit
		# A step within the walker's own cell ends the same whether that blocks or not.
		if to / unit != cell or to.x < 0 or to.y < 0:
			if to.x < 0 or walls.blocks(Vector2i(to.x / unit, cell.y)):
				to.x = clampi(to.x, cell.x * unit, (cell.x + 1) * unit - 1)
			if to.y < 0 or walls.blocks(to / unit):
				to.y = clampi(to.y, cell.y * unit, (cell.y + 1) * unit - 1)
		at = to
	return at * scale
