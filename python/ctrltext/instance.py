"""What a system or a metric sees, all of it as ordinary text."""

from dataclasses import dataclass
from typing import NamedTuple


class Fact(NamedTuple):
    """One tuple of a record, such as ("food", "Italian", "Loch Fyne")."""

    type: str
    value: str
    entity: str


@dataclass(frozen=True)
class Instance:
    """An input, with its human answers where they may be seen."""

    reference: str
    """The sentence whose style is wanted, or the sentence to rewrite."""
    record: tuple[Fact, ...] = ()
    """The facts to state. A sentence to rewrite has none."""
    level: str = ""
    answers: tuple[str, ...] = ()
    """Empty when a system generates."""
    reference_record: tuple[Fact, ...] = ()
    """The reference's own facts. A system that generates gets them only if its spec says so."""
    id: str = ""
