"""Turn parsed JSON or TOML into structs, with one plain message for whatever is wrong."""

import math
import re
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from oe.core.errors import InputError

T = TypeVar("T")
LONGEST_QUOTE = 40


def convert(data: Any, struct: type[T]) -> T:
    if not _is_finite(data):
        _check(data, inspect.type_info(struct), "")
    try:
        return msgspec.convert(data, struct)
    except msgspec.ValidationError as error:
        _check(data, inspect.type_info(struct), "")  # It is slow, so it is kept for what is known to be wrong.
        cause, _, place = str(error).partition(" - at `$")
        cause = re.sub(r"Object missing required field `(.*)`", r"the key '\1' is missing", cause)
        cause = re.sub(r"Expected `str` matching regex.*", "expected a colour such as #a0c040", cause)
        raise _refusal(place.strip(".`"), cause[:1].lower() + cause[1:].replace("`", "")) from None


def quoted(value: Any) -> str:
    """A value from a file, made short and safe to print."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."


def unknown(noun: str, word: Any, known: list[str]) -> str:
    nearest = get_close_matches(str(word)[:LONGEST_QUOTE].lower(), known, 1, 0)
    return f"{quoted(word)} is not a known {noun}" + (f". The nearest is '{nearest[0]}'" if nearest else "")


def _is_finite(data: Any) -> bool:
    waiting = [data]
    while waiting:
        if isinstance(value := waiting.pop(), dict | list):
            waiting.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, float) and not math.isfinite(value):
            return False
    return True


def _refusal(place: str, cause: str) -> InputError:
    return InputError(f"at {place.lstrip('.')}: {cause}." if place else f"{cause}.")


def _check(data: Any, expected: inspect.Type, place: str) -> None:
    """Find what msgspec would refuse without help: misspelt words, and numbers that are not finite."""
    if isinstance(data, float) and not math.isfinite(data):
        raise _refusal(place, "the number is not finite")
    match expected:
        case inspect.Metadata():
            _check(data, expected.type, place)
        case inspect.LiteralType() if data not in expected.values:
            raise _refusal(place, unknown("choice", data, [str(value) for value in expected.values]))
        case inspect.UnionType():
            _check(data, _member(data, expected, place), place)
        case inspect.VarTupleType() if isinstance(data, list):
            for index, item in enumerate(data):
                _check(item, expected.item_type, f"{place}[{index}]")
        case inspect.TupleType() if isinstance(data, list):
            for index, (item, item_type) in enumerate(zip(data, expected.item_types, strict=False)):
                _check(item, item_type, f"{place}[{index}]")
        case inspect.StructType() if isinstance(data, dict):
            fields = {field.encode_name: field.type for field in expected.fields}
            for key, value in data.items():
                if key in fields:
                    _check(value, fields[key], f"{place}.{key}")
                elif key != expected.tag_field:
                    raise _refusal(place, unknown("key", key, list(fields)))


def _member(data: Any, union: inspect.UnionType, place: str) -> inspect.Type:
    tagged = {
        str(member.tag): member for member in union.types if isinstance(member, inspect.StructType) and member.tag
    }
    if not tagged or not isinstance(data, dict):
        return union.types[0]
    tag_field = str(next(iter(tagged.values())).tag_field)
    if tag_field not in data:
        raise _refusal(place, f"the key '{tag_field}' is missing")
    if str(data[tag_field]) not in tagged:
        raise _refusal(f"{place}.{tag_field}", unknown(tag_field, data[tag_field], list(tagged)))
    return tagged[data[tag_field]]
