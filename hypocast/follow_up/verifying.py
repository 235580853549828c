"""Checking the registry against itself, its published copies and a published digest."""

import re
from collections.abc import Iterator, Sequence

from hypocast.errors import InputError
from hypocast.follow_up import registry
from hypocast.follow_up.registering import public_copy, public_file
from hypocast.follow_up.rounds import all_rounds
from hypocast.follow_up.tables import REGISTRY, Entry
from hypocast.storage.partitions import Partition
from hypocast.study.study import Study


def verify_registry(study: Study, digest: str | None = None) -> str:
    """Says what was checked, or raises `RegistryChanged` naming each entry that differs."""
    wanted = None if digest is None else _read_digest(digest)
    entries = registry.read(study.records)
    if problems := [*_against_copies(study, entries), *_against_rounds(study, entries)]:
        raise registry.RegistryChanged(problems)
    covered = next((each.entry for each in entries if each.entry_hash == wanted), None)
    if wanted and covered is None:
        raise registry.RegistryChanged(
            [f"No entry has the digest {wanted}: the chain was cut short or written anew."]
        )
    if not entries:
        raise InputError("Nothing is registered in this study, so there is nothing to verify.")
    against = f" The digest given covers entries 1 to {covered}." if covered else ""
    return f"All {len(entries)} entries are unchanged.{against}\nDigest: {entries[-1].entry_hash}"


def _read_digest(text: str) -> str:
    digest = "".join(text.lower().split()).removeprefix("digest:").removeprefix("sha256:")
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise InputError("A digest is the 64 hexadecimal digits that `register` printed.")
    return digest


def _against_copies(study: Study, entries: Sequence[Entry]) -> Iterator[str]:
    cohorts = {each.cohort for each in entries} | study.cohorts.keys()
    for cohort in sorted(cohorts):
        kept = [each for each in entries if each.cohort == cohort]
        if study.store.path(REGISTRY, Partition(cohort)).exists():
            yield from _against_table(study, cohort, {each.entry: each for each in kept})
        path = study.folder.root / public_file(cohort)
        if kept and path.is_file():
            lines, due = path.read_bytes().splitlines(), public_copy(kept).splitlines()
            found = set(lines)
            for each, line in zip(kept, due, strict=True):
                if line not in found:
                    yield f"Entry {each.entry} ({each.hypothesis_id}) is not so in {path}."
            if len(lines) > len(due):
                yield f"{path} has {len(lines)} lines, and the ledger {len(due)} entries."


def _against_table(study: Study, cohort: str, kept: dict[int, Entry]) -> Iterator[str]:
    import duckdb

    try:
        rows = study.store.read(REGISTRY, Partition(cohort))
    except (duckdb.Error, ValueError):
        yield f"The `registry` table of {cohort} cannot be read."
        return
    for row in rows:
        if (entry := kept.pop(row.entry, None)) != row:
            how = "differs from the ledger" if entry else "is not in the ledger"
            yield f"Entry {row.entry} ({row.hypothesis_id}) of the `registry` table {how}."
    for entry in kept.values():
        yield f"Entry {entry.entry} ({entry.hypothesis_id}) is not in the `registry` table."


def _against_rounds(study: Study, entries: Sequence[Entry]) -> Iterator[str]:
    hashes = {each.entry_hash for each in entries}
    for each in all_rounds(study.records):
        if each.registry_digest not in hashes:
            yield f"Entry {each.entries}, which {each.name} followed, was removed or written anew."
            return
