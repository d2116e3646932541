extends "suite.gd"
## Maps with what the starter world's lacks.


func test_flips_animations_and_extra_layers() -> void:
	var frames := [{"tileId": 1, "durationMs": 100}, {"tileId": 0, "durationMs": 300}]
	var tileset := {"firstGid": 1, "image": "a", "tileWidth": 8, "tileHeight": 16, "columns": 2}
	tileset["tiles"] = [{"id": 1, "animation": frames}]
	var gids := Marshalls.raw_to_base64(PackedInt32Array([0x80000001, 2, 99, 0]).to_byte_array())
	var json := {"width": 2, "height": 2, "tileWidth": 8, "tileHeight": 8, "walls": "AA=="}
	json["tilesets"] = [tileset]
	json["layers"] = [{"name": "Roof", "above": true, "opacity": 0.5, "data": gids}]
	json["extraLayers"] = [
		{"name": "Sky", "image": "a", "repeatX": true, "layersBelow": 0},
		{"name": "Props", "objects": [{"gid": 1, "width": 16, "height": 16}], "layersBelow": 1},
	]
	var drawn := TruetickTileMap.new()
	add_child(drawn)
	drawn._build(
		TruetickMap.new("a", json), {"a": Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)}
	)
	same(
		drawn.get_children().map(func(it: Node) -> String: return it.name),
		["Sky", "Roof", "Props"],
		"order"
	)
	var roof: TileMapLayer = drawn.get_node("Roof")
	same([roof.z_index, roof.modulate.a, roof.get_used_cells().size()], [10, 0.5, 2], "the roof")
	same(roof.get_cell_alternative_tile(Vector2i.ZERO), TileSetAtlasSource.TRANSFORM_FLIP_H, "flip")
	same(roof.get_cell_tile_data(Vector2i.ZERO).texture_origin, Vector2i(0, 4), "a tall tile")
	var strip: TileSetAtlasSource = roof.tile_set.get_source(
		roof.get_cell_source_id(Vector2i(1, 0))
	)
	same(strip.get_tile_animation_total_duration(Vector2i.ZERO), 0.4, "the animation")
	same(drawn.get_node("Props").get_child(0).scale, Vector2(2, 1), "the object")

	drawn._build(TruetickMap.new("a", json), {})
	same(drawn.get_node("Walls").scale, Vector2(8, 8), "without art")
