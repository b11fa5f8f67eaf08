"""How a wiki writes numbers and dates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Locale:
    """Each method returns None for a value that it cannot render."""

    thousands: str = ""
    decimal: str = "."
    months: Sequence[str] = ()
    first_day: str = "1"
    date_order: str = "{day} {month} {year}"
    units: Mapping[str, str] = field(default_factory=dict)

    def number(self, value: str) -> str:
        """Group a number given as 48210.5. One that its author has already formatted stays as it is."""
        plain = re.fullmatch(rf"([-+−]?)(\d+)(?:[.{re.escape(self.decimal)}](\d+))?", value)
        if not plain:
            return value
        sign, whole, fraction = plain.groups()
        groups = [whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)]
        return sign + self.thousands.join(reversed(groups)) + (self.decimal + fraction if fraction else "")

    def day(self, value: str) -> str:
        return self.first_day if value in ("1", "01") else value.removeprefix("0")

    def month(self, value: str) -> str | None:
        if not re.fullmatch(r"\d{1,2}", value):
            return value
        return self.months[int(value) - 1] if 1 <= int(value) <= len(self.months) else None

    def date(self, value: str) -> str | None:
        """Spell out 1911-03-04 or 4/3/1911. A date in words stays as it is."""
        if found := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", value):
            year, month, day = found.groups()
        elif found := re.fullmatch(r"(\d\d?)[-/ ](\d\d?|[^\W\d]+)[-/ ](\d{3,4})", value):
            day, month, year = found.groups()
        else:
            return value
        name = self.month(month)
        return name and self.date_order.format(day=self.day(day), month=name, year=year)
