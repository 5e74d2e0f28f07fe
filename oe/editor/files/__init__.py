"""The file behind the editor: opening, saving, autosave and recovery."""
