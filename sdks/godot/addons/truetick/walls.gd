class_name TruetickWalls
extends RefCounted
## Which cells of a map cannot be walked on or seen through.

var _width: int
var _height: int
var _bits: PackedByteArray
var _overrides: Dictionary


## [param bits] has one for each cell, row by row. [param overrides] has bools by cell, and may
## change later.
func _init(size: Vector2i, bits: PackedByteArray, overrides: Dictionary = {}) -> void:
	_width = size.x
	_height = size.y
	_bits = bits
	_overrides = overrides


## Everything off the map blocks.
func blocks(cell: Vector2i) -> bool:
	if cell.x < 0 or cell.y < 0 or cell.x >= _width or cell.y >= _height:
		return true
	if _overrides and _overrides.has(cell):
		return _overrides[cell]
	var index := cell.y * _width + cell.x
	return index >> 3 < _bits.size() and (_bits[index >> 3] >> (index & 7)) & 1 == 1


## The server's line of sight: no cell on the straight line blocks.
func is_clear(from: Vector2, to: Vector2) -> bool:
	var start := Vector2i((from * 100.0).round())
	var end := Vector2i((to * 100.0).round())
	var gap := end - start
	var way := gap.sign()
	var cell := Vector2i((start / 100.0).floor())
	var last := Vector2i((end / 100.0).floor())
	while not blocks(cell):
		if cell == last:
			return true
		# Doubled, and measured from the middle of a hundredth, so that both ways agree.
		var edge := cell + Vector2i(int(way.x > 0), int(way.y > 0))
		var to_edge := (edge * 200 - start * 2 - Vector2i.ONE).abs()
		var lead := to_edge.x * absi(gap.y) - to_edge.y * absi(gap.x)
		if lead == 0 and (blocks(cell + Vector2i(way.x, 0)) or blocks(cell + Vector2i(0, way.y))):
			return false
		cell += Vector2i(way.x if lead <= 0 else 0, way.y if lead >= 0 else 0)
	return false


## How far a dash or a projectile gets, to within a hundredth.
func furthest_clear(from: Vector2, to: Vector2) -> Vector2:
	if is_clear(from, to):
		return to
	var clear := from
	for _halving: int in 24:
		if clear.distance_to(to) <= 0.005:
			break
		var middle := clear.lerp(to, 0.5)
		if is_clear(from, middle):
			clear = middle
		else:
			to = middle
	return clear
