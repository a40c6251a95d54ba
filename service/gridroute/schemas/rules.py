"""`rules`. Its fields are made from the declarations in model/rules.py."""

from collections.abc import Callable
from typing import Any, ClassVar, get_type_hints

from marshmallow import ValidationError, post_load

from gridroute.model.declaring import Declaration, declarations
from gridroute.model.rules import A_LENGTH, MAX_CYCLE_TICKS, Clearance, Cycle, Rules
from gridroute.model.shortcuts import LONGEST_JUMP, MAX_JUMPS, Jump
from gridroute.model.slope import MAX_SLOPE_POINTS, Slope
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.fields import (
    Choice,
    Cost,
    Described,
    Flag,
    ListOf,
    Part,
    PointField,
    Positive,
    Whole,
    is_sequence,
    read_at,
    read_each,
    read_real,
)


class CycleSchema(RequestSchema):
    day = Whole("Ticks of day.", least=1, required=True)
    night = Whole(f"Ticks of night. Day and night together are at most {MAX_CYCLE_TICKS}.", required=True)
    offset = Whole("How far into the cycle the first tick falls. Default 0.", least=None)

    @post_load
    def as_cycle(self, given: dict[str, int], **_: Any) -> Cycle:
        cycle = Cycle(**given)
        if cycle.period > MAX_CYCLE_TICKS:
            raise ValidationError(f"day + night must be at most {MAX_CYCLE_TICKS}.")
        return cycle


class ClearanceSchema(RequestSchema):
    distance = Positive(f"How far beyond the agent's radius walls count. {A_LENGTH}", required=True)
    weight = Cost("Added to a cell's weight at the radius. It falls evenly to 0 from there.", required=True)

    @post_load
    def as_clearance(self, given: dict[str, float], **_: Any) -> Clearance:
        return Clearance(**given)


class JumpSchema(RequestSchema):
    """A link that leaves every cell. It takes one tick, and both its ends must be open."""

    by = PointField(f"Rows down and columns right, up to {LONGEST_JUMP:,} each way.", required=True)
    cost = Cost("Its whole price. Default: step_cost.")

    @post_load
    def as_jump(self, given: dict[str, Any], **_: Any) -> Jump:
        if max(map(abs, given["by"])) > LONGEST_JUMP:
            raise ValidationError(f"Must be at most {LONGEST_JUMP:,} each way.", "by")
        return Jump(**given)


def _read_grade(value: Any) -> tuple[float, float]:
    if not is_sequence(value) or len(value) != 2:
        raise ValidationError("Must be [grade, factor].")
    return read_at(0, read_real, value[0]), read_at(1, read_real, value[1])


class SlopeField(Described):
    _PAIR: ClassVar = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
    _TABLE: ClassVar = {"type": "array", "items": _PAIR, "minItems": 1, "maxItems": MAX_SLOPE_POINTS}
    shape: ClassVar = {"anyOf": [_TABLE, {"type": "string", "const": "tobler"}]}

    def read(self, value: Any) -> Slope:
        if isinstance(value, str) and value == "tobler":
            return value
        if not is_sequence(value) or not 1 <= len(value) <= MAX_SLOPE_POINTS:
            raise ValidationError(f'Must be "tobler", or from 1 to {MAX_SLOPE_POINTS:,} of [grade, factor].')
        table = read_each(value, _read_grade)
        for position, (grade, factor) in enumerate(table):
            if factor < 0 or (position and grade <= table[position - 1][0]):
                raise ValidationError(
                    {position: ["Each grade must be above the last, and each factor 0 or more."]}
                )
        return table


# The rules whose value is more than a number, a flag or a name
_SHAPED: dict[str, Callable[[str], Any]] = {
    "cycle": lambda about: Part(about, CycleSchema),
    "clearance": lambda about: Part(about, ClearanceSchema),
    "slope": SlopeField,
    "jumps": lambda about: ListOf(about, Part("", JumpSchema), most=MAX_JUMPS),
}


def _field(name: str, declared: Declaration, kind: Any) -> Any:
    if name in _SHAPED:
        return _SHAPED[name](declared.about)
    if declared.choices:
        return Choice(declared.about, declared.choices)
    if kind in (int, int | None):
        return Whole(declared.about, declared.least, declared.most, declared.step)
    return {float: Cost, float | None: Cost, bool: Flag}[kind](declared.about)


_KINDS = get_type_hints(Rules)
RulesSchema: Any = RequestSchema.from_dict(
    {name: _field(name, declared, _KINDS[name]) for name, declared in declarations(Rules).items()},
    name="RulesSchema",
)
RulesSchema.is_often_repeated = True
