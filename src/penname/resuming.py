"""Long work that carries on after a kill, in this process or on Ray's workers."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from penname.errors import InputError
from penname.progress import progress_bar

FORMAT = 1
# Called once in each worker, to load its models. Items and results are JSON values.
Maker = Callable[[], Callable[[Any], Any]]


def resumable(
    make: Maker, items: Sequence[Any], journal: Path, settings: object, workers: int | None = None
) -> list[Any]:
    """A result for each item, in order. The journal keys each by its item and settings."""
    signature = hashlib.sha256(json.dumps([FORMAT, settings], default=str).encode()).hexdigest()
    coded = [json.dumps(item) for item in items]
    keys = [hashlib.sha256((signature + item).encode()).hexdigest() for item in coded]
    try:
        with closing(sqlite3.connect(journal, isolation_level=None)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS done (key TEXT PRIMARY KEY, result TEXT)")
            done = dict(database.execute("SELECT key, result FROM done").fetchall())
            left = {key: item for key, item in zip(keys, coded, strict=True) if key not in done}
            rows = [{"key": key, "item": item} for key, item in left.items()]
            with progress_bar("Working") as report:
                for count, row in enumerate(_results(make, rows, workers) if rows else (), 1):
                    database.execute("INSERT OR REPLACE INTO done VALUES (:key, :result)", row)
                    done[row["key"]] = row["result"]
                    report(count, len(rows))
    except sqlite3.Error as error:
        raise InputError(f"The journal {journal} cannot be used: {error}.") from error
    return [json.loads(done[key]) for key in keys]


class _Worker:
    def __init__(self, make: Maker) -> None:
        self.work = make()

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        return {"key": row["key"], "result": json.dumps(self.work(json.loads(row["item"])))}


def _results(make: Maker, rows: list[dict[str, str]], workers: int | None) -> Iterator[Any]:
    if not workers:
        return map(_Worker(make), rows)
    if not find_spec("ray"):
        raise InputError('--workers needs Ray. Run: pip install ".[ray]"')
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray.data

    if not ray.is_initialized():
        own: dict[str, Any] = {
            "address": "local",
            "_node_ip_address": "127.0.0.1",
            "include_dashboard": False,
        }
        ray.init(log_to_driver=False, **({} if "RAY_ADDRESS" in os.environ else own))
    resources = ray.cluster_resources()
    # A block is the unit of retry and of saving, so blocks are small.
    blocks = ray.data.from_items(rows, override_num_blocks=min(len(rows), 20_000))
    mapped: Any = blocks.map(
        _Worker,
        fn_constructor_args=[make],
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=min(1, resources["CPU"] / (workers + 1)),
        num_gpus=int(resources.get("GPU", 0) >= workers),
    )
    return (dict(row) for row in mapped.iter_rows())
