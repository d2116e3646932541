extends RefCounted
## Turns a map's tilesets into one TileSet, making each tile when it is first used.

const Json := preload("../codec/json.gd")

const ID_MASK := 0x0FFFFFFF
const FLIPPED_ACROSS := 0x80000000
const FLIPPED_DOWN := 0x40000000
const TRANSPOSED := 0x20000000

var tile_set := TileSet.new()

var _tilesets: Array
var _images: Dictionary
## By a tileset's first id, the source that its plain tiles share.
var _sheets := {}
## By Tiled's id with its flip bits, the arguments of set_cell: source, atlas x and y, alternative.
var _cells := {}
var _tiles := {}


## [param images] are by path, and null where one is missing.
func _init(map: TruetickMap, images: Dictionary) -> void:
	tile_set.tile_size = map.tile_size
	_tilesets = Json.dictionaries(map.json.get("tilesets"))
	_images = images


## The images that a map needs, each with the colour that is transparent in it, if any.
static func image_paths(map: TruetickMap) -> Dictionary:
	var paths := {}
	var owners := Json.array(map.json.get("tilesets")) + Json.array(map.json.get("extraLayers"))
	for owner: Dictionary in Json.dictionaries(owners):
		paths[Json.text(owner.get("image"))] = Json.text(owner.get("transparentColour"))
		for tile: Dictionary in Json.dictionaries(owner.get("tiles")):
			paths[Json.text(Json.nested(tile, ["picture"]).get("image"))] = ""
	paths.erase("")
	return paths


func place(layer: TileMapLayer, cell: Vector2i, gid: int) -> void:
	if not _cells.has(gid):
		if not _tiles.has(gid & ID_MASK):
			_tiles[gid & ID_MASK] = _make_tile(gid & ID_MASK)
		var tile: Vector3i = _tiles[gid & ID_MASK]
		var flips := TileSetAtlasSource.TRANSFORM_FLIP_H if gid & FLIPPED_ACROSS else 0
		flips |= TileSetAtlasSource.TRANSFORM_FLIP_V if gid & FLIPPED_DOWN else 0
		flips |= TileSetAtlasSource.TRANSFORM_TRANSPOSE if gid & TRANSPOSED else 0
		_cells[gid] = Vector4i(tile.x, tile.y, tile.z, flips)
	var made: Vector4i = _cells[gid]
	layer.set_cell(cell, made.x, Vector2i(made.y, made.z), made.w)


## Null if its image is missing.
func picture_of(gid: int) -> Image:
	var tileset := _tileset_of(gid & ID_MASK)
	var id := (gid & ID_MASK) - Json.integer(tileset.get("firstGid"))
	var picture := Json.nested(_details_of(tileset, id), ["picture"])
	var image: Image = _images.get((picture if picture else tileset).get("image"))
	var region := Rect2i(Json.point(picture), _size_of(picture, "width", "height"))
	if not picture:
		region.size = _size_of(tileset, "tileWidth", "tileHeight")
		var pitch := region.size + Vector2i.ONE * Json.integer(tileset.get("spacing"))
		region.position = _coordinates_of(tileset, id) * pitch
		region.position += Vector2i.ONE * Json.integer(tileset.get("margin"))
	var fits := (
		image and region.has_area() and Rect2i(Vector2i.ZERO, image.get_size()).encloses(region)
	)
	return image.get_region(region) if fits else null


## Its source, which is -1 if it has no picture, and its place in that.
func _make_tile(gid: int) -> Vector3i:
	var picture := picture_of(gid)
	if not picture:
		return Vector3i(-1, -1, -1)
	var tileset := _tileset_of(gid)
	var first := Json.integer(tileset.get("firstGid"))
	var details := _details_of(tileset, gid - first)
	var coordinates := Vector2i.ZERO
	var source: int
	if details or tileset.has("fitsGrid"):
		source = _add_strip(tileset, picture, Json.dictionaries(details.get("animation")))
	else:
		if not _sheets.has(first):
			_sheets[first] = _add_sheet(tileset)
		source = _sheets[first]
		coordinates = _coordinates_of(tileset, gid - first)
		(tile_set.get_source(source) as TileSetAtlasSource).create_tile(coordinates)
	var atlas := tile_set.get_source(source) as TileSetAtlasSource
	# Tiled stands a tile on its cell's lower left corner, and Godot centres it.
	var excess := Vector2(atlas.texture_region_size - tile_set.tile_size) / 2.0
	var origin := Vector2(-excess.x, excess.y) - Json.point(tileset.get("offset"))
	atlas.get_tile_data(coordinates, 0).texture_origin = Vector2i(origin)
	return Vector3i(source, coordinates.x, coordinates.y)


func _add_sheet(tileset: Dictionary) -> int:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(_images[tileset["image"]])
	atlas.texture_region_size = _size_of(tileset, "tileWidth", "tileHeight")
	atlas.margins = Vector2i.ONE * Json.integer(tileset.get("margin"))
	atlas.separation = Vector2i.ONE * Json.integer(tileset.get("spacing"))
	return tile_set.add_source(atlas)


## A source of one tile. Godot wants an animation's frames side by side, and Tiled does not.
func _add_strip(tileset: Dictionary, picture: Image, animation: Array) -> int:
	var size := picture.get_size()
	if Json.flag(tileset.get("fitsGrid")):
		var stretch := Vector2(tile_set.tile_size) / Vector2(size)
		if Json.flag(tileset.get("keepsAspect")):
			stretch = Vector2.ONE * minf(stretch.x, stretch.y)
		size = Vector2i((Vector2(size) * stretch).round()).maxi(1)
	var frames: Array[Image] = []
	for frame: Dictionary in animation:
		var image := picture_of(
			Json.integer(tileset["firstGid"]) + Json.integer(frame.get("tileId"))
		)
		frames.append(image if image else picture)
	if frames.is_empty():
		frames.append(picture)
	var strip := Image.create_empty(size.x * frames.size(), size.y, false, Image.FORMAT_RGBA8)
	for index: int in frames.size():
		frames[index].resize(size.x, size.y, Image.INTERPOLATE_NEAREST)
		strip.blit_rect(frames[index], Rect2i(Vector2i.ZERO, size), Vector2i(index * size.x, 0))
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(strip)
	atlas.texture_region_size = size
	atlas.create_tile(Vector2i.ZERO)
	atlas.set_tile_animation_frames_count(Vector2i.ZERO, frames.size())
	for index: int in animation.size():
		var seconds := maxf(Json.number(animation[index].get("durationMs")), 1.0) / 1000.0
		atlas.set_tile_animation_frame_duration(Vector2i.ZERO, index, seconds)
	return tile_set.add_source(atlas)


func _tileset_of(gid: int) -> Dictionary:
	var found := {}
	for tileset: Dictionary in _tilesets:
		var first := Json.integer(tileset.get("firstGid"))
		if first <= gid and first > Json.integer(found.get("firstGid")):
			found = tileset
	return found


static func _details_of(tileset: Dictionary, id: int) -> Dictionary:
	for tile: Dictionary in Json.dictionaries(tileset.get("tiles")):
		if Json.integer(tile.get("id")) == id:
			return tile
	return {}


static func _coordinates_of(tileset: Dictionary, id: int) -> Vector2i:
	var columns := maxi(Json.integer(tileset.get("columns")), 1)
	@warning_ignore("integer_division")
	return Vector2i(id % columns, id / columns)


static func _size_of(json: Dictionary, width: String, height: String) -> Vector2i:
	return Vector2i(Json.integer(json.get(width)), Json.integer(json.get(height)))
