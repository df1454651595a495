"""From an event to whatever takes it: the router, the named keys, the focus ring and the keys' pointer."""
