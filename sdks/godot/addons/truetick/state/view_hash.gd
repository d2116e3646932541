extends RefCounted
## Version 1 of the view hash. GDScript's ints wrap as it needs, but they are signed.

const Json := preload("../codec/json.gd")
const TrackedEntity := preload("tracked_entity.gd")

const FNV_OFFSET := -0x340D631B7BDDDCDB
const FNV_PRIME := 0x100000001B3
const MIX_FIRST := -0x40A7B892E31B1A47
const MIX_SECOND := -0x6B2FB644ECCEEE15
const SCALAR_TRAITS: Array[String] = [
	"id",
	"kind",
	"name",
	"templateId",
	"state",
	"health",
	"maxHealth",
	"mana",
	"maxMana",
	"level",
	"remaining",
]


static func of_view(
	entities: Array[TrackedEntity], own: Dictionary, world: Dictionary, with_positions: bool
) -> int:
	var sum := _mix(_fnv(_own_line(own)))
	sum += _mix(_fnv(_values(world, ["time", "weather", "chunkX", "chunkY"])))
	for entity: TrackedEntity in entities:
		if entity.traits_hash == 0:
			entity.traits_hash = _fnv(_traits_line(entity.traits))
		var part := _mix(entity.traits_hash ^ entity.direction)
		if with_positions:
			var at := entity.at
			part = _mix(part ^ ((at.x * 0x100000000) | (at.y & 0xFFFFFFFF)))
		sum += part
	return sum


static func _traits_line(traits: Dictionary) -> String:
	var line := _values(traits, SCALAR_TRAITS) + _pairs(traits.get("equipment"))
	for effect: Variant in Json.array(traits.get("effects")):
		line += str(effect, "|")
	return line + "|" + _list(traits.get("items"), ["id", "quantity"])


static func _own_line(own: Dictionary) -> String:
	var line := _values(own, ["gold", "experience"])
	line += _list(own.get("inventory"), ["slot", "itemId", "templateId", "quantity"])
	var worn := {}
	for slot: String in Json.dictionary(own.get("equipment")):
		worn[slot] = Json.nested(own, ["equipment", slot]).get("itemId", "")
	line += _pairs(worn) + _pairs(own.get("cooldowns"))
	for quest: Dictionary in Json.dictionaries(own.get("quests")):
		line += _values(quest, ["questId", "status"]) + _list(quest.get("objectives"), ["current"])
	return line + "|"


static func _values(object: Dictionary, keys: Array) -> String:
	var line := ""
	for key: String in keys:
		line += str(object.get(key, ""), "|")
	return line


static func _list(items: Variant, keys: Array) -> String:
	var line := ""
	for item: Variant in Json.array(items):
		line += _values(Json.dictionary(item), keys)
	return line + "|"


## Godot orders texts by code points, which is the order of their UTF-8 too.
static func _pairs(map: Variant) -> String:
	var keys := Json.dictionary(map).keys()
	keys.sort()
	var line := ""
	for key: String in keys:
		line += str(key, "|", map[key], "|")
	return line + "|"


static func _fnv(line: String) -> int:
	var value := FNV_OFFSET
	for byte: int in line.to_utf8_buffer():
		value = (value ^ byte) * FNV_PRIME
	return value


## The finaliser of SplitMix64. The masks undo what a signed shift brings in.
static func _mix(value: int) -> int:
	value = (value ^ ((value >> 30) & 0x3FFFFFFFF)) * MIX_FIRST
	value = (value ^ ((value >> 27) & 0x1FFFFFFFFF)) * MIX_SECOND
	return value ^ ((value >> 31) & 0x1FFFFFFFF)
