"""A type hint as the schema by which pydantic-core validates a value."""

from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic_core import core_schema
from pydantic_core.core_schema import CoreSchema


def schema_of(hint: Any, **limits: Any) -> CoreSchema:
    """`limits` have pydantic-core's names. A hint gives its own as `Annotated[int, {"ge": 0}]`."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint is float:
        return core_schema.float_schema(allow_inf_nan=False, **limits)
    if hint is int:
        return core_schema.int_schema(**limits)
    if hint is str:
        return core_schema.str_schema(**limits)
    if hint is bool:
        return core_schema.bool_schema()
    if origin is Annotated:
        return schema_of(parts[0], **parts[1])
    if origin is Literal:
        return core_schema.literal_schema(list(parts))
    if origin is tuple and parts[-1] is ...:
        return core_schema.tuple_schema([schema_of(parts[0])], variadic_item_index=0, **limits)
    if origin is tuple:
        return core_schema.tuple_schema([*map(schema_of, parts)])
    if origin in (Union, UnionType) and parts[1:] == (NoneType,):
        return core_schema.nullable_schema(schema_of(parts[0]))
    if origin in (Union, UnionType):
        kinds = {each.kind: schema_of(each) for each in parts}
        return core_schema.tagged_union_schema(kinds, discriminator="kind")
    if is_dataclass(hint):
        return _table_schema(hint)
    raise TypeError(f"No value of type {hint} can be validated.")


def _table_schema(cls: Any) -> CoreSchema:
    """From a mapping to an instance, which may refuse its values with a `ValueError`."""
    hints, keys = get_type_hints(cls, include_extras=True), {}
    for field in fields(cls):
        schema = schema_of(hints[field.name])
        if field.default is not MISSING:
            schema = core_schema.with_default_schema(schema, default=field.default)
        keys[field.name] = core_schema.model_field(schema)
    table = core_schema.model_fields_schema(keys, model_name=cls.__name__, extra_behavior="forbid")
    return core_schema.no_info_after_validator_function(lambda found: cls(**found[0]), table)
