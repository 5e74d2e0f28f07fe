"""Holding the frame rate in the crater, by drawing it at a lower resolution and then at a lower quality."""

import statistics

from oe.render.quality import Quality

SHARES = (1.0, 0.85, 0.72, 0.6)  # of the resolution that the quality asks for
SLOW, SMOOTH = 1 / 45, 1 / 57  # seconds for a frame
PERIOD, FEWEST_FRAMES = 1.0, 5  # It judges by the median frame of this many seconds, so one stall changes nothing.
DRAWING_SHARE = 0.4  # If drawing takes less of a slow frame than this, a coarser picture would not help.
FIRST_PATIENCE = 4  # The smooth periods before it tries a finer picture. This doubles each time that a try fails.


class FrameRateKeeper:
    def __init__(self, quality: Quality) -> None:
        self.quality, self._step = quality, 0
        self._frames: list[tuple[float, float]] = []
        self._smooth_periods, self._patience, self._is_trying = 0, FIRST_PATIENCE, False

    @property
    def share(self) -> float:
        return SHARES[self._step]

    def note(self, seconds: float, drawing: float, shown: Quality) -> None:
        """Take in a frame's time, how much of that went on drawing, and the quality that it was drawn at."""
        self._frames.append((seconds, drawing))
        if len(self._frames) < FEWEST_FRAMES or sum(whole for whole, _ in self._frames) < PERIOD:
            return
        seconds, drawing = map(statistics.median, zip(*self._frames, strict=True))
        self._frames.clear()
        self._smooth_periods = (self._smooth_periods + 1) * (seconds < SMOOTH)
        was_trying, self._is_trying = self._is_trying, False
        if seconds > SLOW and drawing > DRAWING_SHARE * seconds:
            self._patience *= 2 if was_trying else 1
            self._coarsen(shown)
        elif self._step and self._smooth_periods >= self._patience:
            # Vertical sync hides how much time is spare, so the only way to know is to try.
            self._step, self._smooth_periods, self._is_trying = self._step - 1, 0, True

    def _coarsen(self, shown: Quality) -> None:
        if self._step < len(SHARES) - 1:
            self._step += 1
        elif shown == self.quality:  # A change of quality waits for the editor, and is judged only once it is made.
            qualities = list(Quality)
            self.quality = qualities[max(qualities.index(shown) - 1, 0)]
