extends "live_suite.gd"
## Shops, bags, guilds, instances and panels, on a real server with the world beside this file.

const WORLD := "res://tests/world"


func test_a_shop_and_the_bag() -> void:
	await _serve(WORLD)
	var game := await _join("Ada")
	var npcs := game.entities.keys().filter(func(id: String) -> bool: return id.begins_with("npc-"))
	var grocer: String = npcs[0]
	var shops := heard(game.shop_opened)
	same((await game.buy(grocer, "apple", 2, 3)).reason, "price_changed", "too low a limit")
	same((await game.buy(grocer, "apple", 2, 4)).reason, "", "buying apples")
	same((await game.buy(grocer, "hat")).reason, "", "buying the last hat")
	await until(func() -> bool: return shops.size() == 2, "the shop shows its offers")
	var stocks: Array = shops[1].offers.map(func(it: TruetickShopOffer) -> int: return it.stock)
	same(stocks, [-1, 0], "an endless stock, and none")
	same((await game.sell(grocer, "apple", 1, 3)).reason, "price_changed", "too high a limit")
	same((await game.sell(grocer, "apple")).reason, "", "selling")
	same(game.own.gold, 100 - 8 - 10 + 2, "gold")

	await game.equip("hat")
	same(game.player.equipment, {"head": "hat"}, "worn")
	await game.unequip("hat", 9)
	await game.move_item("apple", 8)
	await game.use_item("apple")
	same(game.own.inventory.slice(-2).map(_describe), ["8: 3 apple", "9: 1 hat"], "the bag")


func test_a_guild_from_founding_to_disbanding() -> void:
	await _serve(WORLD)
	var ada := await _join("Ada")
	var bob := await _join("Bob")
	var lines := heard(bob.chat_received)
	same((await ada.create_guild("Owls")).reason, "", "founding")
	same((await bob.create_guild("Owls")).reason, "name_taken", "founding it again")
	same((await ada.invite("guild", bob.player.id)).reason, "", "inviting")
	await until(func() -> bool: return bob.invitations().size() == 1, "Bob is asked")
	same(bob.invitations()[0].guild_name, "Owls", "the invitation")
	await bob.accept("guild", ada.player.id)
	await ada.promote(bob.player.id)
	same(_ranks(ada), {"Ada": "leader", "Bob": "officer"}, "after a promotion")
	await until(func() -> bool: return bob.player.id in ada.society.online, "Bob is online")
	ada.chat("hoot", "guild")
	await until(func() -> bool: return lines and lines[0].channel == "guild", "guild chat comes")
	await ada.pass_lead("guild", bob.player.id)
	await bob.demote(ada.player.id)
	same(_ranks(bob), {"Ada": "member", "Bob": "leader"}, "after a change of leader")
	same((await ada.kick("guild", bob.player.id)).reason, "rank_too_low", "kicking the leader")
	await bob.disband("guild")
	await until(func() -> bool: return not ada.society.guild, "the guild is gone")


func test_each_player_has_an_instance_and_is_back_in_it_after_a_crash() -> void:
	await _serve(WORLD)
	var games: Array[Truetick] = [await _join("Ada"), await _join("Bob")]
	for game: Truetick in games:
		await game.move(Vector2(5.5, 4.5))
		await until(func() -> bool: return game.map.zone_id != "yard", "the den's map comes")
		var den := "den:" + game.player.id
		same([game.zone_id, game.map.size, game.tick_rate], [den, Vector2i(8, 8), 30], "the den")
		same(game.entities.keys(), [game.player.id], "who is there")
	var ada := games[0]
	var resumes := heard(ada.resumed)
	_server.kill()
	await _server.start()
	await until(func() -> bool: return not resumes.is_empty(), "Ada is back")
	var target := Vector2(4, 3)
	check((await ada.move(target)).success, "a move")
	await until(func() -> bool: return ada.player.position == target, "she arrives")
	same([ada.zone_id, ada.stats.desyncs], ["den:" + ada.player.id, 0], "after the crash")


func test_a_panels_fields_reach_the_script() -> void:
	await _serve(WORLD)
	var game := await _join("Ada")
	var events := heard(game.custom_event_received)
	await game.custom("form")
	var values := {}
	for field: TruetickPanelElement in game.own.panel.rows[0]:
		values[field.name] = field.value
	same(values, {"words": "none", "copies": 2, "urgent": true, "unused": ""}, "the fields")
	check(values["copies"] is int, "a whole number is an int")
	# Godot's own JSON would be refused for either control character.
	values["words"] = 'é\u0001\\v\u000b"!'
	game.click(game.own.panel.rows[1][0].click, values)
	if await until(func() -> bool: return not events.is_empty(), "the script answers"):
		var wanted := {"words": 'é\\v "!', "copies": 2, "urgent": true, "desk": 7}
		same([events[0].name, events[0].data], ["signed", wanted], "what it got")


func _describe(stack: TruetickInventoryStack) -> String:
	return "%d: %d %s" % [stack.slot, stack.quantity, stack.template_id]


func _ranks(game: Truetick) -> Dictionary:
	var ranks := {}
	for member: TruetickMember in game.society.guild.members:
		ranks[member.name] = member.rank
	return ranks
