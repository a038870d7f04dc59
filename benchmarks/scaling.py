"""What ten times the input costs: 1,000 words whole, beside the same words in ten parts.

python benchmarks/scaling.py [--pairs FILE] [--rounds N] [VERB...]
"""

import time

import numpy as np
from common import apart, timing_parser
from interfaces import VERBS, function, side_for
from workload import Workload

_PARTS, _WORDS = 10, 100


def growth(verb, pairs, rounds):
    work, ratios = Workload(pairs), []
    run = function(verb, work, None)

    def seconds(text):
        started = time.perf_counter()
        run([text])
        return time.perf_counter() - started

    seconds(work.text(_WORDS, side_for(verb)))
    for turn in range(rounds):
        places = range(turn * _PARTS, (turn + 1) * _PARTS)
        parts = [work.text(_WORDS, side_for(verb), 3 * (1 + place)) for place in places]
        ratios.append(seconds("\n\n".join(parts)) / np.mean([*map(seconds, parts)]))
    return np.median(ratios)


if __name__ == "__main__":
    parser = timing_parser(__doc__, VERBS)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for verb in arguments.names:
        ratio, _ = apart(growth, verb, arguments.pairs, arguments.rounds)
        print(f"{verb:10}{ratio:5.1f} times", flush=True)
