"""A step's partitions as Dagster knows them."""

from collections.abc import Iterable

import dagster as dg

from hypocast.pipeline.scopes import Scope
from hypocast.pipeline.steps import Node
from hypocast.storage.partitions import Partition


def partitions_of(scope: Scope) -> dg.PartitionsDefinition | None:
    dimensions = {name: dg.DynamicPartitionsDefinition(name=name) for name in scope.dimensions}
    if len(dimensions) > 1:
        return dg.MultiPartitionsDefinition(dimensions)
    return next(iter(dimensions.values()), None)


def partition_key(node: Node) -> str | None:
    keys = node.step.scope.keys(node.partition)
    return dg.MultiPartitionKey(keys) if len(keys) > 1 else next(iter(keys.values()), None)


def partition_from_key(scope: Scope, key: str | None) -> Partition:
    # Dagster joins the keys of several dimensions in the order of the dimensions' names.
    parts = key.split("|") if key else []
    return scope.partition(dict(zip(sorted(scope.dimensions), parts, strict=True)))


def mapping(own: Scope, source: Scope) -> dg.PartitionMapping | None:
    """None where Dagster's default is right."""
    shared = set(own.dimensions) & set(source.dimensions)
    if not (own.dimensions and source.dimensions) or own.dimensions == source.dimensions:
        return None
    if not shared:
        return dg.AllPartitionMapping()
    if len(own.dimensions) == 1 or len(source.dimensions) == 1:
        return None
    identity = dg.IdentityPartitionMapping()
    return dg.MultiPartitionMapping(
        {name: dg.DimensionPartitionMapping(name, identity) for name in shared}
    )


def keys_by_dimension(nodes: Iterable[Node]) -> dict[str, list[str]]:
    keys: dict[str, dict[str, None]] = {}
    for node in nodes:
        for dimension, key in node.step.scope.keys(node.partition).items():
            keys.setdefault(dimension, {})[key] = None
    return {dimension: list(each) for dimension, each in keys.items()}
