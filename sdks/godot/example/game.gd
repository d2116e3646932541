extends Node2D
## Arrow keys walk. A click walks, attacks, talks, gathers or picks up, and 1 to 9 use skills.

const Art := preload("art.gd")
const Figure := preload("figure.gd")
const Hud := preload("hud.gd")

const INTERACTIONS := {"townsfolk": "talk", "resource": "gather", "loot": "pickup", "object": "use"}

var _art := Art.new()
var _figures := {}
var _heading := Vector2.ZERO

@onready var _game: Truetick = $Truetick
@onready var _hud: Hud = $Hud
@onready var _map: TruetickTileMap = $Map
@onready var _camera: Camera2D = $Camera


func _ready() -> void:
	if OS.has_environment("TRUETICK_URL"):
		_game.server = OS.get_environment("TRUETICK_URL")
	_game.entity_entered.connect(_add_figure)
	_game.entity_left.connect(_remove_figure)
	_game.world_loaded.connect(_fit_world)
	await _game.join()


func _process(_delta: float) -> void:
	if _game.status != Truetick.Status.ONLINE:
		return
	_camera.position = (_game.position_of(_game.player) * Art.UNIT).round()
	var heading := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if _hud.is_typing():
		heading = Vector2.ZERO
	if heading != _heading:
		_heading = heading
		_game.steer(heading)


func _unhandled_input(event: InputEvent) -> void:
	if not _game.map or not event.is_pressed() or event.is_echo():
		return
	var pointer := get_global_mouse_position() / Art.UNIT
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		_hud.report(await _click(pointer))
	elif event is InputEventKey and event.keycode >= KEY_1 and event.keycode <= KEY_9:
		var index: int = event.keycode - KEY_1
		if index < _game.own.skills.size():
			_hud.report(await _cast(_game.own.skills[index], pointer))


func _click(pointer: Vector2) -> TruetickOutcome:
	var target := _entity_at(pointer)
	if target and INTERACTIONS.has(target.kind):
		return await _game.interact(target.id, INTERACTIONS[target.kind])
	if target and target.kind in ["monster", "dummy"]:
		return await _game.attack(target.id)
	return await _game.move(pointer)


func _cast(skill_id: String, pointer: Vector2) -> TruetickOutcome:
	var skill: Dictionary = _game.content["skills"][skill_id]
	var target := _entity_at(pointer)
	if skill["targeting"] in ["enemy", "ally"] and target:
		return await _game.use_skill(skill_id, target.id)
	if skill["targeting"] in ["ally", "caster"]:
		return await _game.use_skill(skill_id)
	return await _game.aim(skill_id, pointer)


func _entity_at(pointer: Vector2) -> TruetickEntity:
	for entity: TruetickEntity in _game.entities.values():
		var body := _game.position_of(entity) + Vector2(0, -0.4)
		if entity != _game.player and entity.kind != "ground" and body.distance_to(pointer) < 0.8:
			return entity
	return null


func _add_figure(entity: TruetickEntity) -> void:
	_figures[entity] = Figure.new(_game, entity, _art)
	$Figures.add_child(_figures[entity])


func _remove_figure(entity: TruetickEntity) -> void:
	_figures[entity].queue_free()
	_figures.erase(entity)


func _fit_world() -> void:
	_map.scale = Vector2.ONE * Art.UNIT / Vector2(_game.map.tile_size)
	await _art.load_from(_game)
