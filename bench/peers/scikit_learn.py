"""Prints the median CPU seconds of a job in scikit-learn, and its FastICA iterations.

Usage: scikit_learn.py FILE defaults|tuned [COMPONENTS]

FILE comes from `speed/shaving save`. With COMPONENTS the job is one FastICA; without, it is
Algorithm 3 of joint-ICA gene shaving. Tuned means float32, whitening by `eigh`, and in shaving a
start from the round before.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import FastICA  # type: ignore[import-untyped]

Matrix = NDArray[np.floating]

CLUSTER_SIZE = 50


def fastica(data: Matrix, components: int, tuned: bool, start: Matrix | None = None) -> FastICA:
    solver = "eigh" if tuned else "svd"
    model = FastICA(components, whiten_solver=solver, w_init=start, random_state=0)
    model.fit_transform(data)
    return model


def prepare(both: Matrix) -> Matrix:
    blocks = np.hsplit(both, 2)
    usable = np.all([np.isnan(block).mean(axis=1) <= 0.5 for block in blocks], axis=0)
    blocks = [block[usable] for block in blocks]
    blocks = [np.nan_to_num(block - np.nanmean(block, axis=1, keepdims=True)) for block in blocks]
    blocks = [block / np.sqrt(np.mean(block**2)) for block in blocks]
    if blocks[0].shape[1] > 64:
        patterns = np.linalg.eigh(sum(block.T @ block for block in blocks))[1][:, -64:]
        blocks = [block @ patterns for block in blocks]
    return np.hstack(blocks)


def warm_start(unmixing: Matrix, stack: Matrix, components: int) -> Matrix:
    """The last round's components, on the axes that FastICA is about to whiten to."""
    variances, axes = np.linalg.eigh(np.cov(stack, rowvar=False, dtype=stack.dtype))
    variances, axes = variances[::-1][:components], axes[:, ::-1][:, :components]
    start: Matrix = unmixing @ (axes * np.sign(axes[0]) * np.sqrt(variances))
    return start[np.argsort(-(start**2 @ variances))[:components]]


def algorithm_3(both: Matrix, tuned: bool) -> int:
    stack = prepare(both)
    unmixing = None
    iterations = 0
    while (genes := len(stack)) > CLUSTER_SIZE:
        components = max(1, min(20, genes // 50))
        start = None if unmixing is None else warm_start(unmixing, stack, components)
        model = fastica(stack, components, tuned, start)
        unmixing = model.components_ if tuned else None
        iterations += model.n_iter_

        halves = np.vsplit(model.mixing_, 2)
        chosen = np.argmax(np.abs(np.sum(halves[0] * halves[1], axis=0)))
        queues = [
            np.argsort(np.abs(block @ half[:, chosen]))
            for block, half in zip(np.hsplit(stack, 2), halves, strict=True)
        ]
        by_turns = np.column_stack(queues).ravel()
        first_turns = np.sort(np.unique(by_turns, return_index=True)[1])
        kept = max(CLUSTER_SIZE, min(genes - 1, int(0.95 * genes)))
        stack = np.delete(stack, by_turns[first_turns[: genes - kept]], axis=0)
    return iterations


def report(job: Callable[[], int]) -> None:
    """A slow job runs only as often as fits in 20 s."""
    seconds: list[float] = []
    while len(seconds) < 9 and sum(seconds) + max(seconds, default=0) < 20:
        began = time.process_time()
        iterations = job()
        seconds.append(time.process_time() - began)
    print(statistics.median(seconds), iterations)


def main(path: str, form: str, components: str | None = None) -> None:
    warnings.simplefilter("ignore")
    tuned = form == "tuned"
    numbers = np.fromfile(path)
    by_columns = numbers[1:].reshape(-1, int(numbers[0])).T
    data: Matrix = np.ascontiguousarray(by_columns, dtype="float32" if tuned else "float64")
    if components is None:
        report(lambda: algorithm_3(data, tuned))
    else:
        report(lambda: fastica(data, int(components), tuned).n_iter_)


if __name__ == "__main__":
    main(*sys.argv[1:])
