class_name TruetickMap
extends RefCounted
## A zone's map. [TruetickTileMap] draws it.

const Json := preload("codec/json.gd")

var zone_id: String
## In units.
var size: Vector2i
## Pixels in a unit.
var tile_size: Vector2i
## The map's own, without what scripts have placed.
var walls: TruetickWalls
## All that [code]/api/maps/ZONE[/code] gave, such as its [code]regions[/code].
var json: Dictionary

var _wall_bits: PackedByteArray


func _init(zone: String, answer: Dictionary) -> void:
	zone_id = zone
	json = answer
	size = Vector2i(Json.integer(json.get("width")), Json.integer(json.get("height")))
	tile_size.x = maxi(Json.integer(json.get("tileWidth")), 1)
	tile_size.y = maxi(Json.integer(json.get("tileHeight")), 1)
	_wall_bits = Marshalls.base64_to_raw(Json.text(json.get("walls")))
	walls = TruetickWalls.new(size, _wall_bits)


## Its walls, but for the cells that [param overrides] has a bool for.
func walls_with(overrides: Dictionary) -> TruetickWalls:
	return TruetickWalls.new(size, _wall_bits, overrides)
