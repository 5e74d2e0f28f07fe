"""The editor's modal dialogs, other than those for files."""
