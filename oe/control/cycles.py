"""The angle that a cycle of keys asks for. The editor calls this as it is, and the kernels compile it."""

from oe.core.arrays import Array


def key_angle(keys: Array, count: int, cycle: float, smooth: bool, time: float) -> float:
    """The angle of the latest key, wrapping round, or if `smooth`, a monotone cubic that never overshoots a key."""
    if not count:
        return 0.0
    time %= cycle
    now = count - 1
    for k in range(count):
        if keys[k, 0] <= time:
            now = k
    if not smooth or count == 1:
        return float(keys[now, 1])
    before, after, beyond = (now - 1) % count, (now + 1) % count, (now + 2) % count
    span = (keys[after, 0] - keys[now, 0]) % cycle
    slope = (keys[after, 1] - keys[now, 1]) / span
    coming = (keys[now, 1] - keys[before, 1]) / ((keys[now, 0] - keys[before, 0]) % cycle)
    going = (keys[beyond, 1] - keys[after, 1]) / ((keys[beyond, 0] - keys[after, 0]) % cycle)
    first = 2 * coming * slope / (coming + slope) if coming * slope > 0 else 0.0
    last = 2 * going * slope / (going + slope) if going * slope > 0 else 0.0
    t = (time - keys[now, 0]) % cycle / span
    return float(keys[now, 1] + span * t * (slope * t * (3 - 2 * t) + (1 - t) * (first * (1 - t) - last * t)))
