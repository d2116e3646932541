extends RefCounted
## What scripts have changed of the map, as far as the player sees it.

const Changes := preload("changes.gd")
const Json := preload("../codec/json.gd")

## Of the square that one ground entity describes.
const SIDE := 8

## Tile ids by cell.
var tiles := {}
## By cell, whether it blocks. The map decides for the others.
var blocking := {}


## Gives the squares that changed.
func follow(changes: Changes) -> Array[Rect2i]:
	var squares: Array[Rect2i] = []
	for entity: TruetickEntity in changes.left:
		if entity.kind == "ground":
			squares.append(_clear(entity))
	for entity: TruetickEntity in changes.entered + changes.changed:
		if entity.kind == "ground":
			squares.append(_clear(entity))
			_lay(entity, squares[-1].position)
	return squares


func _clear(entity: TruetickEntity) -> Rect2i:
	var corner := Vector2i((entity.position / SIDE).floor()) * SIDE
	for index: int in SIDE * SIDE:
		tiles.erase(_cell(corner, index))
		blocking.erase(_cell(corner, index))
	return Rect2i(corner, Vector2i(SIDE, SIDE))


func _lay(entity: TruetickEntity, corner: Vector2i) -> void:
	for tile: String in entity.tiles:
		for index: int in Json.integers(entity.tiles[tile]):
			tiles[_cell(corner, index)] = tile
	for index: int in entity.blocked:
		blocking[_cell(corner, index)] = true
	for index: int in entity.opened:
		blocking[_cell(corner, index)] = false


static func _cell(corner: Vector2i, index: int) -> Vector2i:
	@warning_ignore("integer_division")
	return corner + Vector2i(index % SIDE, index / SIDE)
