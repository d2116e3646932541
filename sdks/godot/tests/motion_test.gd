extends "suite.gd"
## Prediction and interpolation against a simulated server, under a virtual clock.

const Changes := preload("res://addons/truetick/state/changes.gd")
const Interpolation := preload("res://addons/truetick/motion/interpolation.gd")
const Prediction := preload("res://addons/truetick/motion/prediction.gd")
const TrackedEntity := preload("res://addons/truetick/state/tracked_entity.gd")
const Walk := preload("res://addons/truetick/motion/walk.gd")

const START := Vector2(2.5, 2.5)

## With a wall at (6, 2).
var _walls := TruetickWalls.new(Vector2i(64, 64), PackedByteArray(), {Vector2i(6, 2): true})


func test_a_walk_along_a_wall_needs_no_correction_at_any_rate_or_delay() -> void:
	var target := Vector2(12.5, 4.0)
	for rate: int in [10, 20, 30, 60]:
		for delay: int in [1, 3, rate >> 1]:
			var prediction := _prediction(rate)
			prediction.walk_to("a", target, 0.0)
			check(prediction.position(0.05).x > START.x, "it starts at once")
			var server := Walk.to_fine(START)
			for tick: int in range(1, 6 * rate):
				if tick == delay:
					prediction.confirm("a", tick)
				if tick >= delay:
					server = Walk.stride(_walls, server, Walk.to_fine(target), 500, rate)
				var now := 0.05 + (tick + delay) / float(rate)
				prediction.reconcile(tick, (server / 600.0).floor() / 100.0, 5.0, now)
				check(
					prediction.error < 0.11 * int(rate > 10) + 0.001,
					"%d Hz, tick %d" % [rate, tick]
				)
				check(not _walls.blocks(prediction.position(now)), "it is outside the wall")
			same(prediction.position(8.0).snappedf(0.25), target, "the end")


func test_a_refused_move_is_taken_back() -> void:
	var prediction := _prediction(10)
	prediction.walk_to("a", Vector2(2.5, 20), 0.0)
	prediction.refuse("a")
	prediction.reconcile(1, START, 5.0, 0.0)
	same(prediction.position(1.4), START, "position")


func test_the_walk_stops_when_the_server_is_silent() -> void:
	var prediction := _prediction(10)
	prediction.walk_to("a", Vector2(2.5, 60), 0.0)
	same(prediction.position(9.0), START + Vector2(0, 7.5), "a second and a half ahead")


func test_a_dash_and_a_knock_back_are_predicted() -> void:
	var prediction := _prediction(10)
	prediction.dash("a", 20.0, func(from: Vector2) -> Vector2: return from + Vector2(0, 4), 0.0)
	same(prediction.position(0.25), START + Vector2(0, 4), "after the dash")
	prediction = _prediction(10)
	prediction.note_shove(START + Vector2(0, 2), 10.0, 0.0)
	same(prediction.position(0.45), START + Vector2(0, 2), "after the knock-back")


func test_others_walk_evenly_through_jitter_and_held_snapshots() -> void:
	for rate: int in [10, 60]:
		var others := Interpolation.new(rate)
		var entities: Array[TrackedEntity] = [TrackedEntity.new()]
		var tick := 1
		var shown := 0.0
		for frame: int in 800:
			var now := frame / 100.0
			while now >= tick / float(rate) + (0.08 if tick % 4 == 0 else 0.0):
				entities[0].position = Vector2(5.0 * tick / rate, 0)
				others.record(tick, entities, Changes.new(), now, false)
				tick += 1
			var x := others.position_of(entities[0], now).x
			if now > 3.0:
				check(absf(x - shown - 0.05) < 0.011, "%d Hz: %f at %f s" % [rate, x - shown, now])
			shown = x
		var before := others.shown_tick(7.9)
		others.record(tick, entities, Changes.new(), 9.0, true)
		same(others.shown_tick(7.9), before, "a held snapshot leaves the clock alone")


func test_sight_stops_at_a_wall() -> void:
	check(_walls.is_clear(START, Vector2(9.5, 9.5)), "past it")
	check(not _walls.is_clear(START, Vector2(9.5, 2.5)), "through it")
	same(_walls.furthest_clear(START, Vector2(9.5, 2.5)).snappedf(0.1), Vector2(6, 2.5), "up to it")


func _prediction(rate: int) -> Prediction:
	var prediction := Prediction.new(START, rate, 0.0)
	prediction.walls = _walls
	prediction.reconcile(0, START, 5.0, 0.0)
	return prediction
