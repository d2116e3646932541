extends Node2D
## Projectiles, and the numbers that rise from hits.

const Art := preload("art.gd")

@export var game: Truetick


func _ready() -> void:
	game.damaged.connect(_show_damage)


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	for projectile: TruetickProjectile in game.projectiles():
		draw_circle(projectile.position * Art.UNIT, 5.0, Color.ORANGE)


func _show_damage(hit: TruetickDamageEvent) -> void:
	if not game.entities.has(hit.target_id):
		return
	var label := Label.new()
	label.text = str(hit.damage)
	label.modulate = Color.GOLD if hit.is_crit else Color.WHITE
	label.add_theme_constant_override("outline_size", 5)
	label.position = (game.position_of(game.entities[hit.target_id]) + Vector2(0, -2)) * Art.UNIT
	add_child(label)
	var tween := label.create_tween()
	tween.tween_property(label, "position:y", label.position.y - Art.UNIT, 0.8)
	tween.tween_callback(label.queue_free)
