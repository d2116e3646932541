extends "live_suite.gd"
## Connections, accounts and the examples, on the worlds that come with the server.

const TlsProxy := preload("tls_proxy.gd")


func test_an_intent_runs_once_across_a_crash() -> void:
	await _serve()
	var ada := await _join("Ada")
	var bob := await _join("Bob")
	var id := ada.player.id
	var gold := ada.own.gold
	var outcomes := []
	var drop := func() -> void: outcomes.append((await ada.drop_item("gold-coin", 1)).success)
	# Bob sees that it ran, and Ada never reads the confirmation.
	var actions := heard(bob.action_relayed)
	ada.set_process_internal(false)
	drop.call()
	await until(func() -> bool: return not actions.is_empty(), "the first drop ran")
	_server.kill()
	ada._reject("lost")
	drop.call()
	same(outcomes, [], "answers before the restart")
	await _server.start()
	await until(func() -> bool: return outcomes.size() == 2, "both are answered")
	await until(func() -> bool: return bob.status == Truetick.Status.ONLINE, "Bob is back")
	same([outcomes, ada.own.gold, ada.player.id], [[true, true], gold - 2, id], "after it")
	same(ada.stats.desyncs + bob.stats.desyncs, 0, "desyncs")


func test_two_players_walk_talk_group_and_trade() -> void:
	await _serve()
	var ada := await _join("Åda 🦊", {"verbosity": Truetick.Verbosity.FULL})
	var bob := await _join("Bob", {"sync_mode": Truetick.Sync.RELAY})
	var target := ada.walls.furthest_clear(ada.player.position, ada.player.position + Vector2(2, 1))
	var moved := await ada.move(target, 45)
	check(
		moved.success and moved.server_truth.canonical_intent_hash != Truetick.Reader.hex(0),
		"the move is stamped"
	)
	var seen: TruetickEntity = bob.entities[ada.player.id]
	await until(
		func() -> bool: return bob.position_of(seen).distance_to(target) < 0.02, "she arrives"
	)
	same([seen.name, seen.direction], ["Åda 🦊", 45], "as Bob sees her")
	check((await bob.steer(Vector2.LEFT)).success and (await bob.stop()).success, "steering")

	var lines := heard(bob.chat_received)
	ada.whisper("Bob", "psst")
	await until(func() -> bool: return lines and lines[0].message == "psst", "the whisper comes")
	check((await ada.invite("party", "Bob")).success, "the invitation")
	await until(func() -> bool: return bob.invitations().size() == 1, "Bob is asked")
	check((await bob.accept("party", ada.player.id)).success, "he accepts")
	same(bob.society.party.members.size(), 2, "members")
	same((await bob.leave("guild")).reason, "not_in_guild", "a refusal")

	var gold := bob.own.gold
	await ada.invite_to_trade(bob.player.id)
	await bob.accept_trade(ada.player.id)
	await ada.offer_in_trade({ada.own.inventory[0].item_id: 1}, 3)
	var revision := ada.own.trade.revision
	await ada.confirm_trade(revision)
	await bob.confirm_trade(revision)
	same([bob.own.gold, bob.own.trade], [gold + 3, null], "after the trade")
	check((await bob.block(ada.player.id)).success and bob.society.blocked.size() == 1, "a block")

	check((await ada.aim("fireball", target + Vector2.DOWN)).success, "the fireball")
	check(ada.cooldown("fireball") > 0.0, "it cools down")
	same((await ada.attack("npc-999999")).success, false, "an attack on nobody")
	check(bob.stats.hashes_checked > 0 and ada.stats.desyncs + bob.stats.desyncs == 0, "hashes")


func test_accounts_tokens_and_bans() -> void:
	await _serve()
	var game := await _join("Ada")
	var id := game.player.id
	same((await game.register("ada", "a long password")).player_id, id, "the guest is kept")
	same(game.status, Truetick.Status.CLOSED, "the guest's connection")
	same((await game.log_in("ada", "another one")).reason, "wrong_password", "a wrong password")
	game.token = ""
	check((await game.join()).success and game.player.id != id, "another guest")
	await game.log_in("ada", "a long password")
	check((await game.join()).success and game.player.id == id, "logging in while playing")
	var account := await game.change_password("a long password", "another one")
	game.token = "bad, é"
	same((await game.join()).reason, "bad_token", "a bad token")
	game.token = (await game.log_in("ada", "another one")).token + "\n"
	check((await game.log_out()).success and game.token == "", "logging out")
	game.get_token = func() -> String:
		await get_tree().process_frame
		return account.token
	check((await game.join()).success and game.player.id == id, "the callback's token")
	check(await _server.administer("ban", {"playerId": id, "reason": "testing"}), "the ban")
	await until(func() -> bool: return game.status == Truetick.Status.CLOSED, "a ban is final")
	same((await game.join()).reason, "banned", "joining while banned")
	_server.kill()
	same((await game.join()).reason, "unreachable", "without a server")


func test_clumsy_starts() -> void:
	await _serve("arena")
	var script := GDScript.new()
	script.source_code = "extends Truetick\nfunc _process(_delta: float) -> void: pass"
	script.reload()
	var game: Truetick = script.new()
	game.server = "ws://127.0.0.1:%d/ws " % _server.port
	same(game.position_of(game.player), Vector2.ZERO, "where nobody is")
	same((await game.join()).reason, "not_in_tree", "joining too soon")
	add_child(game)
	game.join()
	same((await game.join()).reason, "already_joined", "joining twice")
	await until(func() -> bool: return game.map != null, "a script with its own _process joins")
	var drawn := TruetickTileMap.new()
	add_child(drawn)
	drawn.game = game
	await until(func() -> bool: return drawn.get_child_count() > 0, "a late map is drawn")


func test_get_token_may_fail_for_a_while() -> void:
	await _serve("arena")
	var game := await _join("Ada")
	var answers := [null, null, game.token, "", ""]
	game.get_token = func() -> Variant: return answers.pop_front()
	var statuses := heard(game.status_changed)
	for wanted: Truetick.Status in [Truetick.Status.ONLINE, Truetick.Status.CLOSED]:
		statuses.clear()
		game._reject("lost")
		await until(func() -> bool: return statuses.size() == 2, "it tries")
		same(game.status, wanted, "status")


func test_tls() -> void:
	await _serve("arena")
	var proxy := TlsProxy.new(_server.port)
	add_child(proxy)
	var trust := TLSOptions.client(proxy.certificate, "localhost")
	var game := await _join("Ada", {"server": proxy.url, "tls_options": trust})
	check((await game.stop()).server_truth != null, "an intent is answered")


func test_a_panel_and_a_patch() -> void:
	await _serve("farm")
	var game := await _join("Ada")
	var gold := game.own.gold
	await game.custom("choose-look", {"look": "red"})
	same(game.player.fields.get("look"), "red", "a public field")
	await game.custom("choose-class", {"class": "grower"})
	await game.custom("daily")
	check((await game.click(game.own.panel.rows[-1][0].click)).success, "the button")
	check(game.own.gold > gold, "the reward")
	await game.close_panel()
	same(game.own.panel, null, "the panel")

	var player := game.player
	var file := FileAccess.open(_server.world + "/content/patch.toml", FileAccess.WRITE)
	file.store_string('[items.pebble]\nname = "Pebble"\n')
	file.close()
	check(await _server.administer("reload"), "the patch")
	await until(func() -> bool: return game.content["items"].has("pebble"), "the content follows")
	check(game.player == player, "an entity stays the same object")


func test_generated_world_types() -> void:
	await _serve("farm")
	var path := "res://world_types.gd"
	Server.run(
		[
			"types",
			_server.world,
			"--lang",
			"gdscript",
			"--out",
			ProjectSettings.globalize_path(path)
		]
	)
	var types: GDScript = load(path)
	var game := await _join("Ada")
	check(
		(await game.send_custom(types.Intents.choose_class("grower"))).success, "with an argument"
	)
	check((await game.send_custom(types.Intents.daily())).success, "an intent without arguments")


func test_the_readme_as_written() -> void:
	await _serve()
	var witness := await _join("Bob")
	var lines := heard(witness.chat_received)
	var readme := FileAccess.get_file_as_string("res://README.md")
	var script := GDScript.new()
	script.source_code = readme.get_slice("```gdscript\n", 1).get_slice("```", 0)
	script.source_code = script.source_code.replace("http://127.0.0.1:3000", _server.url)
	same(script.reload(), OK, "it compiles")
	add_child(script.new())
	await until(func() -> bool: return lines and lines[0].name == "Ada", "Ada speaks")


func test_the_example_draws_the_map_and_follows_a_portal() -> void:
	await _serve()
	OS.set_environment("TRUETICK_URL", _server.url)
	var example: Node = load("res://example/game.tscn").instantiate()
	add_child(example)
	var game: Truetick = example.get_node("Truetick")
	var builds := heard(example.get_node("Map").built)
	await until(func() -> bool: return builds.size() == 1, "the map is built")
	var ground: TileMapLayer = example.get_node("Map").get_child(0)
	same(ground.get_used_rect().size, game.map.size, "the lowest layer")

	var portal := Json.point(game.content["zones"][game.zone_id]["portals"][0])
	var beside := {"playerId": game.player.id, "position": Json.from_point(portal + Vector2(0, 2))}
	check(await _server.administer("teleport", beside), "the teleport")
	await game.move(portal)
	await until(func() -> bool: return builds.size() == 2, "the next map is built")
	same([game.zone_id, game.map.zone_id], ["cave", "cave"], "the zone")
	await get_tree().process_frame
	same(example.get_node("Figures").get_child_count(), game.entities.size(), "figures")
