"""What the `odds` command asks of a rule set."""

from collections.abc import Mapping

from msgspec import Struct


class OddsQuery(Struct, frozen=True):
    """The `odds` command's arguments. A profile's id, if one was given, is under the key "id"."""

    weapon: dict[str, str]
    target: dict[str, str]
    modifier: int = 0


class OddsReport(Struct, frozen=True):
    exact: bool
    distributions: dict[str, dict[str, float]]

    @classmethod
    def of(cls, exact: bool, spreads: Mapping[str, Mapping[int, float]]) -> "OddsReport":
        return cls(exact, {name: {str(value): it[value] for value in sorted(it)} for name, it in spreads.items()})
