"""The sandbox and the arena, with no window: behaviour, feeding, breeding and death."""
