"""The editor's state, which needs no window: the creature, its history, the selection and picking."""
