"""Every verb through the function, the command and the page: cold, warm, and at each size.

    python benchmarks/interfaces.py [--pairs FILE] [--most-seconds S] [--through HOW] [VERB...]

Cold is a new process on 100 words, imports and loading included; a command is always cold. A case
that the smaller ones show would pass --most-seconds is left out, and printed as "-".
"""

import http.client
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from common import apart, timing_parser
from workload import Workload

import penname

VERBS = ("obfuscate", "audit", "invert", "attribute", "trace", "detect", "uid")
# Words in each text, and how many texts.
SIZES = ((100, 1), (100, 1), (1000, 1), (10_000, 1), (75, 1000))
_CORPUS = {"obfuscate": "me", "audit": "me", "attribute": "candidates", "trace": "sources"}
_WRITERS = 10


def _corpus(verb, work):
    """One writer's texts as `me`, or ten writers' as candidates and sources."""
    writers = [*work.authors.items()][-1 if _CORPUS[verb] == "me" else -_WRITERS :]
    return [
        {"id": f"{name}/{number}.txt", "author": name, "text": text}
        for name, own in writers
        for number, text in enumerate(own)
    ]


def side_for(verb):
    return "paraphrase" if verb in ("invert", "detect") else "original"


def function(verb, work, _):
    given = [] if verb not in _CORPUS else _corpus(verb, work)
    own = [row["text"] for row in given]

    def run(texts):
        match verb:
            case "attribute":
                one = penname.Lineup({r["author"]: work.authors[r["author"]] for r in given})
            case "trace":
                one = penname.Tracer(dict(enumerate(own)))
            case "audit":
                one = penname.Auditor(own)
            case _:
                one = penname
        for text in texts:
            getattr(one, verb)(text, **({"me": own} if verb == "obfuscate" else {}))

    return run


def command(verb, work, scratch):
    def saved(name, rows):
        Path(scratch, name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return Path(scratch, name)

    corpus = verb in _CORPUS and [f"--{_CORPUS[verb]}", saved("c.jsonl", _corpus(verb, work))]

    def run(texts):
        given = saved("in.jsonl", [{"text": text} for text in texts])
        line = [sys.executable, "-m", "penname", verb, given, "--json", *(corpus or [])]
        process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"penname {verb} failed.")
        return usage.ru_maxrss / 2**20

    return run


def page(verb, work, _):
    """The request that the page makes, one text at a time."""
    from penname.web.serving import LocalServer

    server = LocalServer()
    threading.Thread(target=server.serve_until_stopped, daemon=True).start()
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
    corpus = {}
    if verb in _CORPUS:
        corpus[_CORPUS[verb]] = [{"name": r["id"], "text": r["text"]} for r in _corpus(verb, work)]

    def run(texts):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        body = json.dumps({"document": {"text": texts[0]}} | corpus)
        connection.request("POST", f"/api/{verb}", body, headers)
        if "result" not in (answer := json.loads(connection.getresponse().readlines()[-1])):
            raise SystemExit(answer["error"])

    return run


def timed(interface, verb, pairs, most_seconds):
    work, cells, peaks, pace = Workload(pairs), [], [0], 0
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        run = interface(verb, work, scratch)
        for place, (words, count) in enumerate(SIZES):
            is_pointless = (interface, place) == (command, 1) or (interface is page and count > 1)
            if is_pointless or pace * words * count > most_seconds:
                cells.append("-")
                continue
            texts = [
                work.text(words, side_for(verb), 3 * place + number) for number in range(count)
            ]
            started = time.perf_counter() if place else started
            peaks.append(run(texts) or 0)
            cells.append(f"{(seconds := time.perf_counter() - started):.2f}")
            pace = seconds / (words * count) if place else 0
    return cells, max(peaks)


if __name__ == "__main__":
    interfaces = {interface.__name__: interface for interface in (function, command, page)}
    parser = timing_parser(__doc__, VERBS)
    parser.add_argument("--most-seconds", type=float, default=math.inf)
    parser.add_argument("--through", choices=interfaces, action="append")
    arguments = parser.parse_args()
    print("verb | through | cold | 100 words | 1,000 | 10,000 | 1,000 texts | peak, GB")
    for verb in arguments.names:
        for name in arguments.through or interfaces:
            if (verb, name) != ("uid", "page"):
                case = (interfaces[name], verb, arguments.pairs, arguments.most_seconds)
                (cells, child), own = apart(timed, *case)
                print(verb, name, *cells, f"{max(child, own):.1f}", sep=" | ", flush=True)
