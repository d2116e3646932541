extends "suite.gd"
## What tests extend that play on the real server which TRUETICK_BIN names.

const Server := preload("server.gd")

var _server: Server


func _serve(world: String = "") -> void:
	_server = Server.new(self, world)
	await _server.start()


func _join(player_name: String, options: Dictionary = {}) -> Truetick:
	var game := Truetick.new()
	game.server = _server.url
	game.player_name = player_name
	for key: String in options:
		game.set(key, options[key])
	add_child(game)
	same((await game.join()).reason, "", "joining")
	return game
