class_name TruetickAccount
extends TruetickOutcome
## The answer to a request about an account. On success, its token is for [member Truetick.token].

const Http := preload("net/http.gd")
const Json := preload("codec/json.gd")

var token := ""
## Seconds since 1970.
var expires_at := 0
var player_id := ""
## The character's.
var name := ""


func _init(reply: Http) -> void:
	var json := reply.object()
	var error := Json.nested(json, ["error"])
	success = reply.status >= 200 and reply.status < 300
	if not success:
		# A proxy's error page is not JSON.
		reason = Json.text(error.get("code", "unavailable"))
		message = Json.text(error.get("message", "the server cannot be reached"))
	token = Json.text(json.get("token"))
	expires_at = Json.integer(json.get("expiresAt"))
	player_id = Json.text(json.get("playerId"))
	name = Json.text(json.get("name"))
