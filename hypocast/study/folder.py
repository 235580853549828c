"""Where things are in a study folder, and the version of its format."""

import json
from dataclasses import dataclass
from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.atomic import replacing

FORMAT_VERSION = 1
STUDY_VARIABLE = "HYPOCAST_STUDY"


@dataclass(frozen=True)
class StudyFolder:
    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "study.yaml"

    @property
    def format(self) -> Path:
        return self.root / "format.json"

    @property
    def secrets(self) -> Path:
        return self.root / ".env"

    @property
    def prompts(self) -> Path:
        return self.root / "prompts"

    @property
    def tables(self) -> Path:
        return self.root / "tables"

    @property
    def attempts(self) -> Path:
        return self.root / "attempts"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def views(self) -> Path:
        return self.root / "study.duckdb"

    @property
    def dagster_home(self) -> Path:
        return self.root / "dagster"

    def check(self) -> None:
        """Refuses, before anything is written, a folder that this version must not touch."""
        if not self.settings.is_file():
            raise InputError(
                f"There is no study.yaml in {self.root}. Name a study with --study DIR, or create "
                "one with `hypocast init DIR`."
            )
        if not self.format.exists():
            return
        try:
            version = int(json.loads(self.format.read_bytes())["format_version"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{self.format} does not say which format the study has. Restore it from a backup."
            ) from error
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.root} has study format {version}, and this Hypocast reads formats up to "
                f"{FORMAT_VERSION}. Upgrade Hypocast. The folder was not changed."
            )

    def mark_format(self) -> None:
        if not self.format.exists():
            with replacing(self.format) as aside:
                aside.write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")
