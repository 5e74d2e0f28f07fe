"""The editor: history and tools, which need no window, and the panels and scene that show them."""
