extends Node2D
## One entity: its sprite, name and health.

const Art := preload("art.gd")

## A sprite's feet are so many pixels above its lower edge.
const FEET := 3.0
## In units. A crowd's names would cover one another.
const NAMED_WITHIN := 6.0
## The row of a sprite with three facings, for right, down, left and up.
const ROWS: Array[int] = [1, 0, 1, 2]

var _game: Truetick
var _entity: TruetickEntity
var _art: Art
var _walked := 0.0


func _init(game: Truetick, entity: TruetickEntity, art: Art) -> void:
	_game = game
	_entity = entity
	_art = art


func _process(_delta: float) -> void:
	var next := _game.position_of(_entity) * Art.UNIT
	if _entity.kind == "ground":
		# At its square's corner, so that it is sorted behind all who stand on it.
		next = (_entity.position / 8.0).floor() * 8.0 * Art.UNIT
	_walked = 0.0 if next.is_equal_approx(position) else _walked + next.distance_to(position)
	position = next
	modulate.a = 0.4 if _entity.state in ["dead", "away"] else 1.0
	queue_redraw()


func _draw() -> void:
	if _entity.kind == "ground":
		_draw_tiles()
		return
	var look := _art.look_of(_entity)
	var top := -Art.UNIT * 0.4
	if look:
		_draw_sprite(look)
		top = (FEET - look["height"]) * _art.zoom
	elif _entity.kind != "portal":
		draw_circle(Vector2.ZERO, -top, Color.from_hsv(_entity.kind.hash() % 97 / 97.0, 0.6, 0.9))
	if _entity.health < _entity.max_health:
		draw_rect(Rect2(-16, top - 2, 32, 4), Color.BLACK)
		draw_rect(Rect2(-16, top - 2, 32.0 * _entity.health / _entity.max_health, 4), Color.TOMATO)
	var is_near := _entity.position.distance_to(_game.player.position) < NAMED_WITHIN
	if _entity.kind in ["player", "portal"] or (is_near and _entity.max_health > 0):
		var font := ThemeDB.fallback_font
		var at := Vector2(-100, top - 5)
		var centred := HORIZONTAL_ALIGNMENT_CENTER
		var colour := Color.LIGHT_SKY_BLUE if _entity.kind == "player" else Color.WHITE
		draw_string_outline(font, at, _entity.name, centred, 200, 12, 4, Color.BLACK)
		draw_string(font, at, _entity.name, centred, 200, 12, colour)


func _draw_sprite(look: Dictionary) -> void:
	var size := Vector2(look["width"], look["height"])
	var frames: int = look.get("frames", 1)
	var column := 1 + int(_walked / 20.0) % (frames - 1) if _walked > 0.0 and frames > 1 else 0
	var quarter := roundi(_entity.direction / 90.0) % 4
	var row := ROWS[quarter] if look.get("facings", 1) == 3 else 0
	var region := Rect2(Vector2(look["x"], look["y"]) + Vector2(column, row) * size, size)
	draw_set_transform(Vector2.ZERO, 0.0, Vector2(-1 if quarter == 2 else 1, 1) * _art.zoom)
	draw_texture_rect_region(_art.texture, Rect2(Vector2(-size.x / 2, FEET - size.y), size), region)
	draw_set_transform(Vector2.ZERO)


func _draw_tiles() -> void:
	var corner := Vector2i(position / Art.UNIT)
	for y: int in 8:
		for x: int in 8:
			var look := _art.look("tile/" + _game.tile_at(corner + Vector2i(x, y)))
			if look:
				var cell := Rect2(Vector2(x, y) * Art.UNIT, Vector2.ONE * Art.UNIT)
				var region := Rect2(look["x"], look["y"], look["width"], look["height"])
				draw_texture_rect_region(_art.texture, cell, region)
