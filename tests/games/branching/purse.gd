extends RefCounted
## State that no node holds.

static var is_empty := false
