"""Results as JSON."""

from dataclasses import fields, is_dataclass
from typing import Any

from penname.text.spans import Span


def json_fields(result: Any) -> dict[str, Any]:
    """Named tuples become objects, but a bare span stays a pair."""

    def plain(value: Any) -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
        if hasattr(value, "_asdict") and not isinstance(value, Span):
            return value._asdict()
        return [*map(plain, value)] if isinstance(value, tuple) else value

    return dict(plain(result))
