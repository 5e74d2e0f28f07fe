"""The screens of the challenges: the list, the banner over the editor, and a try."""
