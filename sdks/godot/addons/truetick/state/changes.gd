extends RefCounted
## What one snapshot did to the view.

const TrackedEntity := preload("tracked_entity.gd")

var entered: Array[TrackedEntity] = []
## Those of which more than the position and the direction may have changed.
var changed: Array[TrackedEntity] = []
var left: Array[TrackedEntity] = []
## In relay mode, by entity, how far the server's position was from the one walked here.
var corrections := {}
## False when the view is not what the server thinks it is.
var is_sound := true
## Why the snapshot could not be read to its end. The lists say what it did until then.
var fault := ""
