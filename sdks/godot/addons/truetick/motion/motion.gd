extends RefCounted
## Where to draw everything between snapshots, in one zone at one rate. Time is an argument.

const Changes := preload("../state/changes.gd")
const Flight := preload("flight.gd")
const Interpolation := preload("interpolation.gd")
const Json := preload("../codec/json.gd")
const Prediction := preload("prediction.gd")
const View := preload("../state/view.gd")

var tick_rate: int
var content := {}
var own: Prediction
var others: Interpolation

var _view: View
var _player: TruetickEntity
var _flights: Array[Flight] = []


func _init(view: View, player: TruetickEntity, now: float) -> void:
	_view = view
	_player = player
	tick_rate = view.tick_rate
	own = Prediction.new(player.position, tick_rate, now)
	others = Interpolation.new(tick_rate)


func position_of(entity: TruetickEntity, now: float) -> Vector2:
	if entity == _player:
		return own.position(now)
	var is_in_view: bool = _view.entities.by_id.get(entity.id) == entity
	return others.position_of(entity, now) if is_in_view else entity.position


func projectiles(now: float) -> Array[TruetickProjectile]:
	var drawn: Array[TruetickProjectile] = []
	if _flights.is_empty():
		return drawn
	var me := _hitboxes([_player], now)
	var foes := _hitboxes(_view.entities.list.filter(_is_foe), now)
	for flight: Flight in _flights:
		var targets := me if _is_foe(_view.entities.by_id.get(flight.source_id)) else {}
		if flight.fly(now, foes if flight.source_id == _player.id else targets):
			drawn.append(flight)
	return drawn


func predict_move(intent_id: String, target: Vector2, now: float) -> void:
	if _player.state != "dead":
		own.walk_to(intent_id, target, now)


## Call it only for a cast that no cooldown holds back.
func predict_cast(cast: TruetickCast, now: float) -> void:
	var skill := Json.nested(content, ["skills", cast.skill_id])
	if not skill or not _is_able(skill):
		return
	if "move" in Json.array(Json.nested(skill, ["cast"]).get("interruptedBy")):
		own.stand(cast.intent_id, now)
	if skill.has("cast") or cast.target_id or not cast.has_position or not own.walls:
		return
	var projectile := Json.nested(skill, ["projectile"])
	if projectile:
		var from := own.position(now)
		var reach := Json.number(content.get("playerRadius")) + Json.number(skill.get("range"))
		var flight := Flight.new(projectile, from, _end_from(from, reach, skill, cast.position))
		flight.intent_id = cast.intent_id
		_launch(flight, _player.id, cast.skill_id, now)
	var dash := Json.nested(skill, ["dash"])
	# A charge ends at its target, whose place the server decides.
	if dash and (projectile or skill.get("targeting") not in ["enemy", "ally"]):
		var end_from := _end_from.bind(Json.number(dash.get("distance")), skill, cast.position)
		own.dash(cast.intent_id, Json.number(dash.get("speed")), end_from, now)


func note_refused(intent_id: String) -> void:
	own.refuse(intent_id)
	_flights.assign(_flights.filter(func(it: Flight) -> bool: return it.intent_id != intent_id))


## After the view has folded it.
func note_snapshot(
	confirmations: Array[Dictionary], changes: Changes, now: float, was_held: bool
) -> void:
	for confirmation: Dictionary in confirmations:
		if confirmation["success"]:
			own.confirm(confirmation["clientIntentId"], confirmation["serverTruth"]["tickId"])
		else:
			own.refuse(confirmation["clientIntentId"])
	if _player.state == "dead":
		own.halt()
	own.reconcile(_view.tick_id, _player.position, _view.own.stats.move_speed, now)
	others.record(_view.tick_id, _view.entities.list, changes, now, was_held)
	_flights.assign(_flights.filter(func(it: Flight) -> bool: return not it.is_forgotten(now)))


func note_launch(launch: TruetickLaunch, round_trip: float, now: float) -> void:
	for flight: Flight in _flights:
		if launch.source_id == _player.id and not flight.id and flight.skill_id == launch.skill_id:
			flight.id = launch.projectile_id
			return
	var projectile := Json.nested(content, ["skills", launch.skill_id, "projectile"])
	if not projectile or not own.walls:
		return
	var wait := (_view.tick_id - 1 - others.shown_tick(now)) / tick_rate
	var shot := Flight.new(
		projectile, launch.from, own.walls.furthest_clear(launch.from, launch.to)
	)
	shot.id = launch.projectile_id
	if _is_foe(_view.entities.by_id.get(launch.source_id)):
		shot.gain_seconds = wait + round_trip
	_launch(shot, launch.source_id, launch.skill_id, now + wait)


func note_landing(landing: TruetickProjectileEndedEvent) -> void:
	for flight: Flight in _flights:
		if flight.id == landing.projectile_id:
			flight.end_at(landing.position)


func _launch(flight: Flight, source_id: String, skill_id: String, time: float) -> void:
	flight.source_id = source_id
	flight.skill_id = skill_id
	flight.launched_at = time
	_flights.append(flight)


func _end_from(start: Vector2, units: float, skill: Dictionary, aim: Vector2) -> Vector2:
	# What is aimed at an area goes no further than its centre.
	if skill.has("areaRadius") and Json.number(skill.get("range")) > 0.0:
		units = minf(units, start.distance_to(aim))
	return own.walls.furthest_clear(start, start + start.direction_to(aim) * units)


## By the teams if both have one. Otherwise it errs toward no: it knows nothing of safe places.
func _is_foe(entity: TruetickEntity) -> bool:
	if entity and entity.team and _player.team:
		return entity.team != _player.team
	return entity != null and (entity.kind == "monster" or entity.kind == "dummy")


func _hitboxes(entities: Array, now: float) -> Dictionary:
	var hitboxes := {}
	for entity: TruetickEntity in entities:
		if entity.state != "dead":
			var creature := Json.nested(content, ["creatures", entity.template_id])
			var radius := Json.number(creature.get("radius", content.get("playerRadius")))
			var centre := position_of(entity, now)
			hitboxes[entity.id] = Vector3(centre.x, centre.y, radius)
	return hitboxes


func _is_able(skill: Dictionary) -> bool:
	for effect: String in _player.effects:
		var blocks := Json.array(Json.nested(content, ["effects", effect]).get("blocks"))
		if "skills" in blocks or (skill.has("dash") and "move" in blocks):
			return false
	var has_mana := _player.mana >= Json.integer(skill.get("mana"))
	return has_mana and _player.state != "dead" and not _player.casting
