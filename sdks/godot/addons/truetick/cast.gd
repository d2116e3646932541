class_name TruetickCast
extends RefCounted
## An attack or a skill, for animation only. What it does comes in snapshots and events.

var character_id := ""
var skill_id := ""
## Empty if it has no target.
var target_id := ""
var has_position := false
var position := Vector2.ZERO
## Only the player's own has one, and may yet be cancelled.
var intent_id := ""
