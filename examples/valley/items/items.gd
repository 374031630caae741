class_name Items
extends RefCounted
## The catalogue of things that can be carried.

## What goods are paid with.
const MONEY := "coin"
## The name shown for each item.
const NAMES: Dictionary[String, String] = {
	"apple": "Apple",
	"axe": "Axe",
	"bread": "Bread",
	"cellar_key": "Cellar key",
	"coin": "Coin",
	"deed": "Deed",
	"flour": "Flour",
	"herb": "Moonleaf",
	"lantern": "Lantern",
	"plank": "Plank",
	"remedy": "Remedy",
	"river_charm": "River charm",
	"wheat": "Wheat",
	"wheat_seed": "Wheat seed",
	"wood": "Wood",
}
## Health given back by each food.
const HEALING: Dictionary[String, int] = {"apple": 15, "bread": 40}
## Damage dealt with each weapon in hand. Anything else deals 1.
const DAMAGE: Dictionary[String, int] = {"axe": 2}


## The translated name of [param item].
static func name_of(item: String) -> String:
	return TranslationServer.translate(NAMES[item])


## A translated list such as "Plank ×4, Coin ×2".
static func describe(amounts: Dictionary) -> String:
	var parts := PackedStringArray()
	for item: String in amounts:
		parts.append("%s ×%d" % [name_of(item), amounts[item]])
	return ", ".join(parts)
