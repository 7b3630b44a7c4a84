"""What the functions return and raise."""

from dataclasses import dataclass, field
from typing import Any


class InputError(ValueError):
    """Malformed input. `line`, `column` and `field` count from 1, and are None where they do not apply."""

    def __init__(
        self, message: str, line: int | None = None, column: int | None = None, field: int | None = None
    ) -> None:
        super().__init__(message)
        self.line = line
        self.column = column
        self.field = field


class InputWarning(UserWarning):
    """Something odd about an input that was read all the same."""


@dataclass(frozen=True)
class Summary:
    """The input that was solved or generated. `bytes` counts its text, without compression."""

    format: str
    fields: int
    cells: int
    bytes: int


@dataclass(frozen=True)
class Verdict:
    """How an output was judged. It is true if accepted. Places count from 1; `line` is in the output."""

    accepted: bool
    presentation_error: bool
    field: int | None
    row: int | None
    column: int | None
    line: int | None
    message: str

    def __bool__(self) -> bool:
        return self.accepted

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Dataset:
    """A dataset that has been written. `survivors` names the wrong solutions that it does not catch."""

    tests: int
    survivors: list[str]
    upload_advice: str
    changes: list[str]


@dataclass(frozen=True)
class Audit:
    """A dataset is `sound` if it has no `faults`. `report` is what `fieldsweep audit --json` prints."""

    sound: bool
    faults: list[str]
    survivors: list[str]
    report: dict[str, Any] = field(repr=False)
