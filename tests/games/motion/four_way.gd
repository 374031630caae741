extends "adapter.gd"
## Overrides what the bot would infer.


func settings() -> Dictionary:
	return {"movement": "four_way", "speed": 100.0}
