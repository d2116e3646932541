extends TruetickProjectile
## The server tells of a projectile's launch and of its end, and the rest is worked out here.

const Json := preload("../codec/json.gd")

## One that has landed is kept so long, for the news of its launch to find it.
const KEPT_SECONDS := 2.0
## While it gains, it flies faster by this share.
const GAIN_SHARE := 0.5

## The server's. The player's own has only the id of its intent at first.
var id := ""
var intent_id := ""
var launched_at := 0.0
## Another's starts from its shooter, who is drawn in the past, and then gains this much time. So
## it is dodged where it is seen by the player, who is drawn ahead.
var gain_seconds := 0.0

var _end: Vector2
var _speed: float
var _radius: float
var _piercing: int
var _struck := {}


## [param info] is a skill's [code]projectile[/code] in the content.
func _init(info: Dictionary, start: Vector2, end: Vector2) -> void:
	from = start
	position = start
	_end = end
	_speed = maxf(Json.number(info.get("speed")), 0.01)
	_radius = Json.number(info.get("radius"))
	_piercing = Json.integer(info.get("piercing"))


func end_at(place: Vector2) -> void:
	_end = from + from.direction_to(_end) * from.distance_to(place)


func is_forgotten(now: float) -> bool:
	return now >= launched_at + from.distance_to(_end) / _speed + KEPT_SECONDS


## Whether it is to be drawn. The news of a hit takes a round trip, so it vanishes as soon as it is
## seen to strike one of [param hitboxes], which are Vector3s of x, y and radius, by entity id.
func fly(now: float, hitboxes: Dictionary) -> bool:
	var age := now - launched_at
	var units := (age + minf(age * GAIN_SHARE, gain_seconds)) * _speed
	if age < 0.0 or units > from.distance_to(_end) or _struck.size() > _piercing:
		return false
	var before := position
	position = from.move_toward(_end, units)
	for entity_id: String in hitboxes:
		var hitbox: Vector3 = hitboxes[entity_id]
		var centre := Vector2(hitbox.x, hitbox.y)
		var nearest := Geometry2D.get_closest_point_to_segment(centre, before, position)
		if centre.distance_to(nearest) <= hitbox.z + _radius:
			_struck[entity_id] = true
	return _struck.size() <= _piercing
