"""Calls a planted gain, and shows what becomes of bad input and of Ctrl-C."""

import os
import signal
import threading
from collections.abc import Callable

import numpy as np
from segmenter import segment  # type: ignore[import-not-found]


def show_failure(expected: type[BaseException], call: Callable[[], object]) -> None:
    try:
        call()
    except expected as error:
        print(f"{expected.__name__}: {error}".splitlines()[0])
    else:
        raise SystemExit(f"no {expected.__name__} was raised")


ratios = np.asfortranarray(np.random.default_rng(1).normal(0, 0.2, (500, 4)))
ratios[200:260, 0] += 0.6
gained = np.flatnonzero(segment(ratios)["gain"][:, 0] > 0.5)
print(f"Sample 0 has gained probes {gained[0]} to {gained[-1]}")
assert abs(gained[0] - 200) <= 2 and abs(gained[-1] - 259) <= 2

show_failure(ValueError, lambda: segment(ratios, chromosomes=[1, 2]))
show_failure(TypeError, lambda: segment(np.ascontiguousarray(ratios)))

threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
show_failure(KeyboardInterrupt, lambda: segment(ratios, sweeps=10**9))
