"""`playtest record`: turns a play session or an earlier run into a walkthrough and its test."""
