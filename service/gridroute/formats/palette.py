"""What each symbol and number means: first by the legend, then by cell_values, then by default."""

import math
import re
import sys
from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from gridroute.formats.meanings import (
    BREAKABLE,
    GOAL_MARK,
    PLAIN,
    START_MARK,
    UNBREAKABLE,
    ByteTable,
    listed_meanings,
    meaning_of,
)
from gridroute.formats.refusals import BadCellError
from gridroute.model.cells import Array
from gridroute.model.edits import Cell, Legend
from gridroute.model.errors import GridrouteError, quoted

NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
WORD = re.compile(r"[^\W\d_]{2}")
DEFAULT_SYMBOLS = {
    ".": PLAIN,
    " ": PLAIN,
    "S": START_MARK,
    "G": GOAL_MARK,
    "E": GOAL_MARK,
    "#": BREAKABLE,
    "@": UNBREAKABLE,
}
NO_HEIGHT = dict.fromkeys(("nan", "NaN", "NA"), UNBREAKABLE)  # as NumPy, MATLAB and R write it
LARGEST_CACHED_LEGEND = 32


class Palette:
    """Never changed once made, so requests may share one."""

    def __init__(
        self, cell_values: str | None, legend: Legend, alphabet: Mapping[str, float] | None = None
    ) -> None:
        """A format with an `alphabet` of its own has neither the default symbols nor numbers."""
        self.has_numbers = alphabet is None
        defaults = DEFAULT_SYMBOLS if alphabet is None else alphabet
        self.cell_values = cell_values
        self.weighted, self.has_heights = cell_values == "weights", cell_values == "heights"
        self.takes_any_number = self.weighted or self.has_heights
        self.wall_number = 0 if cell_values == "walkable" else 1  # of 0 and 1, where there are no weights
        self.legend = legend
        listed = listed_meanings(legend.values())
        self.listed = tuple(listed)
        own = {symbol: listed.get(cell) or meaning_of(cell) for symbol, cell in legend.items()}
        self.symbols = {**defaults, **(NO_HEIGHT if self.has_heights else {}), **own}
        self.numbers: dict[float, float] = {}
        for symbol in filter(NUMBER.fullmatch, legend):
            if self.numbers.setdefault(float(symbol), self.symbols[symbol]) != self.symbols[symbol]:
                detail = f"The legend gives the number {quoted(symbol)} two meanings, under two spellings."
                raise GridrouteError.at("/legend", "invalid-request", detail)

    def knows(self, text: str) -> bool:
        """Whether this looks like a cell: a symbol that has a meaning, or any number."""
        return text in self.symbols or NUMBER.fullmatch(text) is not None

    def of_text(self, text: str) -> float:
        if text in self.symbols:
            return self.symbols[text]
        if self.has_numbers and NUMBER.fullmatch(text):
            return self.of_number(float(text))
        raise BadCellError(
            f'unknown symbol {quoted(text)}. Say in `legend` whether it is "open", "wall", "solid" '
            'or {"weight": w}.'
        )

    def of_number(self, number: float) -> float:
        if not abs(number) <= sys.float_info.max:
            what = "a number this large" if number == number and number != math.inf else number
            raise BadCellError(f"{what} cannot be a cell. Numbers must be finite, and under 1.8e308.")
        if number in self.numbers:
            return self.numbers[number]
        if self.has_heights:
            return PLAIN
        if self.weighted and number < 0:
            return BREAKABLE
        if self.weighted and number > 0:
            # 2^53 + 1 must not round down to a weight that looks exact.
            return math.nextafter(number, math.inf) if float(number) < number else float(number)
        if self.weighted:
            raise BadCellError(
                'a weight of 0 reads two ways: as a wall, or as a free cell. Give `legend` {"0": "wall"} '
                'or {"0": {"weight": 0}}.'
            )
        if number in (0, 1):
            return BREAKABLE if number == self.wall_number else PLAIN
        symbol = repr(float(number)).removesuffix(".0")
        raise BadCellError(
            f"unknown symbol {symbol!r}: {1 - self.wall_number} is open and {self.wall_number} is a wall. "
            f"Set `cell_values=weights` or `cell_values=heights`, or say in `legend` what {symbol} means."
        )

    def of_numbers(self, numbers: Array) -> Array:
        """`of_number` for a whole array, with NaN where that would refuse."""
        if self.has_heights:
            meanings = np.where(np.isfinite(numbers), PLAIN, np.nan)
        elif self.weighted:
            meanings = np.where(numbers < 0, BREAKABLE, numbers.astype(np.float64, copy=False))
            meanings[(numbers == 0) | ~np.isfinite(numbers)] = np.nan
        else:
            meanings = np.where(numbers == self.wall_number, BREAKABLE, np.nan)
            meanings[numbers == 1 - self.wall_number] = PLAIN
        if self.numbers:
            named, named_meanings = np.array(sorted(self.numbers.items())).T
            nearest = np.searchsorted(named[:-1], numbers)
            is_named = (named[nearest] == numbers) & np.isfinite(numbers)
            meanings[is_named] = named_meanings[nearest[is_named]]
        return meanings

    def of_characters(self, count: int) -> Array:
        """The meanings of the first `count` code points, which must reach past the digits."""
        meanings = np.full(count, np.nan)
        if self.has_numbers:
            meanings[ord("0") : ord("9") + 1] = self.of_numbers(np.arange(10))
        for symbol, meaning in self.symbols.items():
            if len(symbol) == 1 and ord(symbol) < count:
                meanings[ord(symbol)] = meaning
        return meanings

    @cached_property
    def ascii_table(self) -> ByteTable:
        return ByteTable.of(self.of_characters(256), self.listed)

    @cached_property
    def uint8_table(self) -> ByteTable:
        return ByteTable.of(self.of_numbers(np.arange(256)), self.listed)

    @cached_property
    def int8_table(self) -> ByteTable:
        return ByteTable.of(self.of_numbers(np.arange(256).astype(np.int8)), self.listed)


class HeightPalette(Palette):
    """Gives each cell's height in place of its meaning: a number's own value, and NaN for a symbol."""

    def __init__(self, palette: Palette) -> None:
        super().__init__(palette.cell_values, palette.legend)
        self.symbols = {symbol: math.nan for symbol in self.symbols if not NUMBER.fullmatch(symbol)}

    def of_number(self, number: float) -> float:
        return float(number)

    def of_numbers(self, numbers: Array) -> Array:
        return numbers


@lru_cache(maxsize=64)
def _cached(cell_values: str | None, entries: tuple[tuple[str, Cell], ...]) -> Palette:
    return Palette(cell_values, dict(entries))


def palette_of(cell_values: str | None, legend: Legend | None) -> Palette:
    legend = legend or {}
    if sum(map(len, legend)) > LARGEST_CACHED_LEGEND:
        return Palette(cell_values, legend)
    return _cached(cell_values, tuple(legend.items()))
