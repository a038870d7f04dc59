"""What the benchmarks share."""

import resource
from concurrent.futures import ProcessPoolExecutor

from penname.text.rows import read_records


def rows(data, name):
    return read_records(data / f"{name}.jsonl.gz")


def apart(function, *arguments):
    """The function's result and its peak memory in GB, from a process of its own."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(_with_peak, function, *arguments).result()


def _with_peak(function, *arguments):
    return function(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
