extends RefCounted
## The world's own sprites, from art/sprites.json. A real game would ship its art instead.

## Pixels on the screen for one unit of the world.
const UNIT := 32.0

var texture: Texture2D
## Pixels on the screen for one of the texture.
var zoom := 1.0

var _sprites := {}


func load_from(game: Truetick) -> void:
	var bytes := await game.fetch_asset("art/sprites.json")
	var index: Variant = JSON.parse_string(bytes.get_string_from_utf8()) if bytes else null
	if index is not Dictionary:
		return
	var image := await game.fetch_image("art/" + index["image"])
	if image:
		texture = ImageTexture.create_from_image(image)
		zoom = UNIT / index["pixelsPerUnit"]
		_sprites = index["sprites"]


## Where its frames are in the texture. Empty if it has no sprite.
func look_of(entity: TruetickEntity) -> Dictionary:
	var sprite := "creature/" + entity.template_id
	match entity.kind:
		"player", "loot":
			sprite = entity.kind
		"resource":
			sprite = (
				("depleted/" if entity.state == "depleted" else "resource/") + entity.template_id
			)
		"object":
			sprite = "object/" + entity.template_id
			if _sprites.has(sprite + "/" + entity.state):
				sprite += "/" + entity.state
	return look(sprite, entity.id.get_slice("-", 1).to_int())


func look(sprite: String, choice: int = 0) -> Dictionary:
	var looks: Array = _sprites.get(sprite, [])
	return looks[choice % looks.size()] if looks else {}
