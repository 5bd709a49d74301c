"""Print random messages of each type in a folder, as JSON and as rosbags serializes them."""

import json
import random
import sys
from pathlib import Path
from typing import Any

import numpy
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

folder, store = Path(sys.argv[1]), get_typestore(Stores.EMPTY)
names = {f"{folder.name}/msg/{file.stem}": file for file in sorted(folder.glob("msg/*.msg")) if file.stem != "WStrings"}
for name, file in names.items():
    store.register(get_types_from_msg(file.read_text(), name))
random.seed(1)


def scalar(kind: str, bound: int) -> Any:
    if kind == "string":
        return "".join(random.choices("aé한", k=random.randrange(bound // 3 or 9)))
    if kind == "bool":
        return random.random() < 0.5
    if kind.startswith("float"):
        return random.randint(-9999, 9999) / 8
    if kind in ("byte", "char"):
        return random.randrange(128)  # rosbags has had both signed
    limits = numpy.iinfo(kind)
    return random.choice([limits.min, limits.max, random.randint(limits.min, limits.max)])


def value(node: Nodetype, detail: Any) -> tuple[Any, Any]:
    """Return a random value for JSON, and the same for rosbags."""
    if node == Nodetype.BASE:
        return (scalar(*detail),) * 2
    if node == Nodetype.NAME:
        fields = {field: value(*kind) for field, kind in store.fielddefs[detail][1]}
        message = store.types[detail](**{field: pair[1] for field, pair in fields.items()})
        return {field: pair[0] for field, pair in fields.items() if not field.startswith("structure_needs")}, with_zero_filler(message)
    item, size = detail
    pairs = [value(*item) for _ in range(size if node == Nodetype.ARRAY else random.randint(0, size or 3))]
    items: Any = [pair[1] for pair in pairs]
    if item[0] == Nodetype.BASE and item[1][0] != "string":
        items = numpy.array(items, dtype="uint8" if item[1][0] in ("byte", "char") else item[1][0])
    return [pair[0] for pair in pairs], items


def with_zero_filler(message: Any) -> Any:
    if hasattr(message, "structure_needs_at_least_one_member"):
        message.structure_needs_at_least_one_member = 0
    return message


for name in names:
    for _ in range(5):
        plain, message = value(Nodetype.NAME, name)
        little, big = (bytes(store.serialize_cdr(message, name, little_endian=order)).hex() for order in (True, False))
        print(json.dumps({"type": name, "value": "json:" + json.dumps(plain), "little": little, "big": big}))
