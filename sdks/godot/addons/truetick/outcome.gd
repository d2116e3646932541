class_name TruetickOutcome
extends RefCounted
## What became of an intent or a request.

var success: bool
## Why it failed, such as [code]out_of_range[/code].
var reason: String
## Words for the player, where the server gave any.
var message: String
var cooldown_remaining_ticks := 0
## Null unless it was an intent that reached a tick.
var server_truth: TruetickServerTruth


## Without a [param failure], it is a success.
func _init(failure: String = "", words: String = "") -> void:
	success = failure.is_empty()
	reason = failure
	message = words
