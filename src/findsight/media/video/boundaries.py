"""Where one shot gives way to the next: by a cut, a dissolve, or a fade through black or white."""

from collections import deque
from collections.abc import Iterable, Iterator

from findsight.media.video.glances import Glance, change, distance

# Seconds
_SHORTEST_SHOT = 0.35
_LONGEST_FLASH = 0.3
_DISSOLVE_REACHES = (0.3, 0.6)  # to each side of its middle
_AFTER_GRADUAL = 0.8  # in which a fade or a dissolve may still be going on
_WINDOW = 0.65

_LEAST_STEP = 4  # levels
_NOTABLE, _SUDDEN = 1.2, 1.8  # times the usual step around it
_UNEXPLAINED = 2.2  # times the change just before and just after it
_LEAST_FLASH = 20  # levels
_RETURNED = 0.3  # of the shift in tones, when it is over
_CUT = 0.6  # the least change
_DISSOLVE = 0.9
_OFF_THE_BLEND = 0.45  # of the distance between the two ends
_DULLED = 0.85  # of the detail at its ends, since unrelated pictures partly cancel
_LOPSIDED = 0.25  # the one end's detail against the other's, below which it is a fade
_FADED = 0.6  # of the detail that there was


def mark_boundaries(glances: Iterable[Glance]) -> Iterator[tuple[Glance, bool]]:
    """Each glance, and whether it opens a new shot. It looks under a second ahead."""
    quiet_until = None  # until the first picture; the black before that belongs to its shot
    blank_since = faded = None
    for past, now, future in _windows(glances):
        opens = is_gradual = False
        if now.is_blank:
            if blank_since is None:
                blank_since, faded = now.time, _has_faded(past)
            yield now, False
            continue
        if quiet_until is None:
            quiet_until = now.time + (_SHORTEST_SHOT if blank_since is None else _AFTER_GRADUAL)
        elif blank_since is not None and (faded or now.time - blank_since > _LONGEST_FLASH):
            opens = is_gradual = now.time >= quiet_until
        elif now.time >= quiet_until:
            opens = _is_cut(past, now, future)
            if now.frame and not opens:
                opens = is_gradual = _is_mid_dissolve(past, now, future)
        if opens:
            quiet_until = now.time + (_AFTER_GRADUAL if is_gradual else _SHORTEST_SHOT)
        blank_since = None
        yield now, opens


def _windows(glances: Iterable[Glance]) -> Iterator[tuple[deque[Glance], Glance, deque[Glance]]]:
    """Each glance between those before and after it, which both start with the nearest."""
    past: deque[Glance] = deque()
    future: deque[Glance] = deque()
    source = iter(glances)
    while True:
        while len(future) < 2 or future[-1].time < future[0].time + _WINDOW:
            if (glance := next(source, None)) is None:
                break
            future.append(glance)
        if not future:
            return
        now = future.popleft()
        yield past, now, future
        now.frame = None  # a decoded frame can take 25 MB
        past.appendleft(now)
        while past[-1].time < now.time - _WINDOW:
            past.pop()


def _is_cut(past: deque[Glance], now: Glance, future: deque[Glance]) -> bool:
    """A sudden change that motion does not explain, and that lasts, unlike a flash."""
    if now.step < _LEAST_STEP or now.step < _NOTABLE * min(past[0].step, _next_step(future)):
        return False
    before = [past[0], *(g for g in past if 0 < past[0].time - g.time <= _LONGEST_FLASH)]
    after = [now, *(g for g in future if g.time - now.time <= _LONGEST_FLASH)]
    steps = sorted(g.step for g in before + after[1:] if abs(g.time - now.time) <= _LONGEST_FLASH)
    usual = steps[len(steps) * 2 // 3] if steps else 0
    if now.step < _NOTABLE * usual:
        return False
    if _is_relit(past[0], now) and any(g.is_blank for g in future):  # a fade has begun
        return False
    pairs = [(before[0], later) for later in after] + [(earlier, now) for earlier in before[1:]]
    tones = [distance(first.tones, last.tones) for first, last in pairs]
    if tones[0] > _LEAST_FLASH and min(tones) < _RETURNED * tones[0]:
        return False  # a flash, in motion too fast for blocks to follow
    lasting = change(*min(pairs, key=lambda pair: distance(pair[0].thumb, pair[1].thumb)))
    if lasting < _CUT or now.step >= _SUDDEN * usual:
        return lasting >= _CUT
    # In fast motion every step is large, but only that of a cut stays so once blocks may move.
    beside = [side[:2] for side in (before, after) if len(side) > 1]
    return all(lasting >= _UNEXPLAINED * change(*pair) for pair in beside)


def _next_step(future: deque[Glance]) -> float:
    """0 where frames are so far apart that each may be a shot, as in a slide show."""
    return future[0].step if future and future[0].end - future[0].time < _LONGEST_FLASH else 0


def _is_mid_dissolve(past: deque[Glance], now: Glance, future: deque[Glance]) -> bool:
    """The frame is an even blend of two unlike pictures, one before and one after it."""
    for reach in _DISSOLVE_REACHES:
        before = [g for g in past if now.time - g.time <= reach]
        after = [g for g in future if g.time - now.time <= reach]
        if not (before and after):
            continue
        first, last = before[-1], after[-1]
        low, high = sorted((first.detail, last.detail))
        if now.detail > _DULLED * (low + high) / 2 or low < _LOPSIDED * high:
            continue
        apart = distance(first.thumb, last.thumb)
        if (
            distance(now.thumb, (first.thumb + last.thumb) >> 1) < _OFF_THE_BLEND * apart
            and max(g.step for g in (*before[:-1], now, *after)) < apart / 2  # else it is a cut
            and not any(g.is_blank for g in (*past, *future))
            and not _is_relit(first, last)
            and change(first, last) >= _DISSOLVE
        ):
            return True
    return False


def _is_relit(a: Glance, b: Glance) -> bool:
    """Whether they are one picture in different light, as in a fade or a change of exposure."""
    x, y = (g.thumb[0].ravel() - g.thumb[0].mean() for g in (a, b))
    return bool(x @ y > 0.7 * ((x @ x) * (y @ y)) ** 0.5)


def _has_faded(past: deque[Glance]) -> bool:
    return len(past) > 2 and max(past[0].detail, past[1].detail) < _FADED * past[-1].detail
