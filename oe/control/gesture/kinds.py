"""The gestures that a body can be asked for. It makes one at a time."""

GESTURE_NAMES = ("", "grazing", "browsing", "drinking", "sleeping", "calling", "displaying")
NO_GESTURE, GRAZING, BROWSING, DRINKING, SLEEPING, CALLING, DISPLAYING = range(len(GESTURE_NAMES))
