extends RefCounted
## One tick's news. What it says of entities stays in bytes, which the view folds in place.

var tick_id := 0
var state_hash := 0
var is_full := false
var has_view_hash := false
var view_hash := 0

# Only a full snapshot has these.
var zone_id := ""
var content_hash := ""
var tick_rate := 10

var moves := PackedByteArray()
var details := PackedByteArray()
var has_positions := false
var positions := PackedByteArray()
var confirmations: Array[Dictionary] = []
## Empty if unchanged.
var own := {}
## Empty if unchanged.
var world := {}
