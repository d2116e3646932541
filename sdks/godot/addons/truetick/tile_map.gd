class_name TruetickTileMap
extends Node2D
## Draws the map of the zone that [member game] is in, with a [TileMapLayer] child for each of its
## layers. It follows portals and patches. A unit is [member TruetickMap.tile_size] pixels.

## The children have been replaced by a new map's.
signal built

const Json := preload("codec/json.gd")
const TileCatalog := preload("drawing/tile_catalog.gd")

const _PLAIN_FLOOR := Color("47704a")
const _PLAIN_WALL := Color("3a3a44")

@export var game: Truetick:
	set = _set_game
## Of the layers that cover characters. The others have 0.
@export var above_z_index := 10

var _layers: Array[Node2D] = []


func _set_game(next: Truetick) -> void:
	if is_instance_valid(game):
		game.world_loaded.disconnect(_load)
	game = next
	if game:
		game.world_loaded.connect(_load)
		# So that the caller can still connect to the signal.
		_load.call_deferred()


func _load() -> void:
	if not is_instance_valid(game) or not game.map:
		return
	var map := game.map
	var paths := TileCatalog.image_paths(map)
	var images := {}
	for path: String in paths:
		var image := await game.fetch_image(path)
		if not is_instance_valid(game) or map != game.map:
			return
		if image:
			image.convert(Image.FORMAT_RGBA8)
			if Color.html_is_valid(paths[path]):
				_clear_colour(image, Color.html(paths[path]))
			images[path] = image
	_build(map, images)


func _build(map: TruetickMap, images: Dictionary) -> void:
	for layer: Node2D in _layers:
		remove_child(layer)
		layer.queue_free()
	_layers.clear()
	var catalog := TileCatalog.new(map, images)
	if images.is_empty():
		_add(_plain_layer(map), {"name": "Walls"})
	elif map.json.has("background"):
		var background := _rectangle(map.size * map.tile_size)
		_add(background, {"name": "Background", "tint": map.json["background"]})
	var layers := Json.dictionaries(map.json.get("layers"))
	for below: int in layers.size() + 1:
		for extra: Dictionary in Json.dictionaries(map.json.get("extraLayers")):
			if Json.integer(extra.get("layersBelow")) == below:
				var image: Image = images.get(extra.get("image"))
				_add(
					_image_layer(map, extra, image) if image else _object_layer(extra, catalog),
					extra
				)
		if below < layers.size():
			_add(_tile_layer(map, layers[below], catalog), layers[below])
	built.emit()


func _add(layer: Node2D, json: Dictionary) -> void:
	if Json.text(json.get("name")):
		layer.name = Json.text(json["name"]).validate_node_name()
	layer.position += Json.point(json.get("offset"))
	layer.modulate = Color.from_string(Json.text(json.get("tint")), Color.WHITE)
	layer.modulate.a *= Json.number(json.get("opacity", 1.0))
	layer.z_index = above_z_index if Json.flag(json.get("above")) else 0
	_layers.append(layer)
	add_child(layer, true)


@warning_ignore("integer_division")
static func _tile_layer(map: TruetickMap, json: Dictionary, catalog: TileCatalog) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = catalog.tile_set
	var gids := Marshalls.base64_to_raw(Json.text(json.get("data"))).to_int32_array()
	for index: int in mini(gids.size(), map.size.x * map.size.y):
		if gids[index] != 0:
			catalog.place(layer, Vector2i(index % map.size.x, index / map.size.x), gids[index])
	return layer


## For a map without art: one pixel for each cell.
static func _plain_layer(map: TruetickMap) -> Node2D:
	var image := Image.create_empty(
		maxi(map.size.x, 1), maxi(map.size.y, 1), false, Image.FORMAT_RGB8
	)
	for y: int in map.size.y:
		for x: int in map.size.x:
			image.set_pixel(x, y, _PLAIN_WALL if map.walls.blocks(Vector2i(x, y)) else _PLAIN_FLOOR)
	var sprite := _sprite(image)
	sprite.scale = map.tile_size
	sprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	return sprite


static func _image_layer(map: TruetickMap, json: Dictionary, image: Image) -> Node2D:
	var sprite := _sprite(image)
	var size := Vector2(image.get_size())
	var corner := Json.point(json)
	for axis: int in 2:
		if Json.flag(json.get(["repeatX", "repeatY"][axis])):
			corner[axis] = fposmod(corner[axis], size[axis]) - size[axis]
			size[axis] = map.size[axis] * map.tile_size[axis] - corner[axis]
	sprite.position = corner
	sprite.texture_repeat = CanvasItem.TEXTURE_REPEAT_ENABLED
	sprite.region_enabled = true
	sprite.region_rect = Rect2(Vector2.ZERO, size)
	return sprite


static func _object_layer(json: Dictionary, catalog: TileCatalog) -> Node2D:
	var layer := Node2D.new()
	for object: Dictionary in Json.dictionaries(json.get("objects")):
		var gid := Json.integer(object.get("gid"))
		var picture := catalog.picture_of(gid)
		if not picture:
			continue
		var sprite := _sprite(picture)
		var size := Vector2(Json.number(object.get("width")), Json.number(object.get("height")))
		sprite.position = Json.point(object)
		sprite.scale = size / Vector2(picture.get_size())
		sprite.rotation_degrees = Json.number(object.get("rotation"))
		sprite.flip_h = gid & TileCatalog.FLIPPED_ACROSS != 0
		sprite.flip_v = gid & TileCatalog.FLIPPED_DOWN != 0
		sprite.modulate.a = Json.number(object.get("opacity", 1.0))
		layer.add_child(sprite)
	return layer


static func _sprite(image: Image) -> Sprite2D:
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(image)
	sprite.centered = false
	return sprite


static func _rectangle(size: Vector2) -> Polygon2D:
	var shape := Polygon2D.new()
	shape.polygon = [Vector2.ZERO, Vector2(size.x, 0), size, Vector2(0, size.y)]
	return shape


static func _clear_colour(image: Image, colour: Color) -> void:
	for y: int in image.get_height():
		for x: int in image.get_width():
			if image.get_pixel(x, y).to_rgba32() == colour.to_rgba32():
				image.set_pixel(x, y, Color.TRANSPARENT)
