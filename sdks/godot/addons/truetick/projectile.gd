class_name TruetickProjectile
extends RefCounted
## A projectile, where it is to be drawn. It is the same object throughout its flight.

var source_id := ""
var skill_id := ""
var position := Vector2.ZERO
## Where it was launched.
var from := Vector2.ZERO
