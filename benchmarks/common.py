"""What the benchmarks share."""

import argparse
import random
import resource
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from penname.text.rows import read_records


def rows(data, name, **wanted):
    found = read_records(data / f"{name}.jsonl.gz")
    return [row for row in found if all(row[key] == value for key, value in wanted.items())]


def drawn(some, most):
    return random.Random(0).sample(some, min(most or len(some), len(some)))


def grouped(some, key, field=None):
    groups = defaultdict(list)
    for row in some:
        groups[row[key]].append(row[field] if field else row)
    return dict(groups)


def main(description, *tasks):
    """Each task takes the data folder and a size, which is None for its own default."""
    by_name = {task.__name__: task for task in tasks}
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="+", choices=by_name)
    parser.add_argument("--queries", type=int)
    arguments = parser.parse_args()
    for name in arguments.tasks:
        by_name[name](arguments.data, arguments.queries)


def timing_parser(description, names):
    """For a benchmark of speed: which of the names to time, all by default, and on what texts."""
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("names", nargs="*", default=list(names), help=", ".join(names))
    parser.add_argument("--pairs", type=Path)
    return parser


def apart(function, *arguments):
    """The function's result and its peak memory in GB, from a process of its own."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(_with_peak, function, *arguments).result()


def _with_peak(function, *arguments):
    return function(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
