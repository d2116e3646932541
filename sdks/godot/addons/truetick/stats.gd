class_name TruetickStats
extends RefCounted
## How the connection is doing.

## In seconds: the least of the last five, or 0 until the first is known.
var round_trip := 0.0
var bytes_per_second := 0
## How far the last snapshot moved the player's prediction, in units.
var prediction_error := 0.0
var hashes_checked := 0
var desyncs := 0
