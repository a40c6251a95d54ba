"""The commands that search, from their flags to their output."""

import shutil
from pathlib import Path, PureWindowsPath
from typing import Any

import click
import numpy as np
import orjson

from gridroute.cli import flags
from gridroute.cli.command import names_a_tiff, reading_inputs
from gridroute.cli.loading import LocalBoard, load_board, load_heights, load_scenario, text_of
from gridroute.cli.points import load_points
from gridroute.cli.terminal import draw_in_text, summary_of
from gridroute.cli.writing import opened, write_table
from gridroute.model.result import reply_of
from gridroute.operations import encode
from gridroute.render.fleet import plan_caption
from gridroute.runtime.progress import showing_progress

WIDTH_WITHOUT_A_TERMINAL = 120


def _request(request: list[click.Option], values: dict[str, Any]) -> tuple[LocalBoard, dict[str, Any]]:
    """The board, and the keywords for its method."""
    rules, fields = flags.given_among(flags.RULES, values), flags.given_among(request, values)
    with reading_inputs(values):
        board = load_board(values["file"], flags.given_among(flags.READING, values))
        if "heights" in fields:
            fields["heights"] = load_heights(fields["heights"])
    if board.max_breaks is not None and values["preset"] is None and "max_breaks" not in rules:
        raise click.UsageError(
            "The first line is a judge's N M K, which two problems share. "
            "Choose one with --preset wall-break or --preset wall-break-day-night."
        )
    is_list_wanted = "nearest" in values.get("include", ()) and "starts" not in fields
    # Only a lone goal may have a yaw.
    if isinstance(fields.get("goals"), list) and len(fields["goals"]) == 1 and not is_list_wanted:
        (fields["goal"],) = fields.pop("goals")
    return board, {"rules": rules, **fields}


def _note_snapped(snapped: list[dict[str, Any]] | None) -> None:
    """Only --json shows them otherwise."""
    if snapped:
        first, more = snapped[0], f", and {len(snapped) - 1:,} more" if len(snapped) > 1 else ""
        click.echo(f"Snapped: {first['pointer'][1:]} from {first['from']} to {first['to']}{more}.", err=True)


def _save(path: Path, content: bytes | None) -> None:
    assert content is not None
    with opened(path) as file:
        file.write(content)


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def answer_solve(request: list[click.Option], values: dict[str, Any]) -> None:
    board, fields = _request(request, values)
    picture, output = values["picture"], values["output"]
    fields["include"] = [*values["include"], *(["geojson"] if output else [])]
    path_format: Any = "none" if values["cost_only"] and not picture else values["path_format"]
    with showing_progress():
        result = board.solve(**fields, path_format=path_format)
        if picture:
            whole = result if path_format in (None, "cells") else board.solve(**fields)
            _save(picture, whole._picture(_format_of(picture)))
    if output:
        _save(output, encode(result.geojson) + b"\n")
    if values["json"]:
        click.echo(encode(reply_of(result)))
        return
    _note_snapped(result.snapped)
    if values["cost_only"]:
        if result.status == "partial":
            click.echo(summary_of(result), err=True)
        click.echo(result.cost if result.status == "solved" else -1)
    else:
        assert result._problem is not None
        if not output:
            width = shutil.get_terminal_size((WIDTH_WITHOUT_A_TERMINAL, 0)).columns
            click.echo(draw_in_text(result._problem, result, width))
        click.echo(summary_of(result, shows_start=bool(values["starts"])))


def answer_field(request: list[click.Option], values: dict[str, Any]) -> None:
    board, fields = _request(request, values)
    fields["include"] = values["include"]
    is_tiff = names_a_tiff(values["output"])
    with showing_progress():
        field = board.field(
            **fields, format="geotiff" if is_tiff else "sparse" if values["sparse"] else "dense"
        )
        if picture := values["picture"]:
            _save(picture, field._picture(_format_of(picture)))
    if values["json"]:
        click.echo(encode(field._reply()))
        return
    _note_snapped(field.snapped)
    if values["sparse"]:
        points, costs, _, nearest = field._found.reached()
        write_table(
            np.column_stack([points, costs, *([] if nearest is None else [nearest])]), values["output"]
        )
    elif is_tiff:
        _save(values["output"], field.to_geotiff())
    else:
        write_table(field.costs, values["output"])


def answer_matrix(request: list[click.Option], values: dict[str, Any]) -> None:
    with reading_inputs(values):
        listed = {
            name: load_points(path) for name in ("sources", "targets") if (path := values[f"{name}_file"])
        }
    board, fields = _request(request, values)
    fields |= listed
    fields.setdefault("targets", fields["sources"])
    with showing_progress():
        matrix = board.matrix(**fields)
    if values["json"]:
        click.echo(encode(matrix._reply()))
        return
    _note_snapped(matrix.snapped)
    for name, blocked in (("sources", matrix.blocked_sources), ("targets", matrix.blocked_targets)):
        if blocked:
            more = f" and {len(blocked) - 1:,} more" if len(blocked) > 1 else ""
            first = fields[name][blocked[0]]
            click.echo(
                f"Warning: among the {name}, {first}{more} cannot be entered. [blocked-{name}]", err=True
            )
    write_table(matrix.costs, values["output"])


def _map_beside(scenario: Path, name: str) -> Path:
    file = scenario.with_name(PureWindowsPath(name).name or "map")  # which knows both kinds of slash
    if not file.is_file():
        raise click.UsageError(
            f"There is no map {file}. Give the map as FILE, and add --scenario {scenario}."
        )
    return file


def _agents_in(path: Path) -> Any:
    try:
        return orjson.loads(text_of(path))
    except orjson.JSONDecodeError as error:
        raise click.UsageError(f"{path} is not a JSON list of agents: {error}.") from None


def answer_fleet(
    request: list[click.Option], rule_flags: list[click.Option], values: dict[str, Any], scenario: Path | None
) -> None:
    with reading_inputs(values):
        entries = load_scenario(scenario, values["count"]) if scenario else []
        listed = _agents_in(values["agents_file"]) if values["agents_file"] else None
        file = values["file"]
        if file == scenario:
            file = _map_beside(file, entries[0].map_name)
        board = load_board(file, flags.given_among(flags.READING, values))
    fields = flags.given_among(request, values)
    if listed is not None:
        fields["agents"] = listed
    if entries:
        if (shape := entries[0].shape) not in (board.shape, (0, 0)):
            sizes = f"{shape[0]} x {shape[1]} cells, but {file} is read as {board.rows} x {board.cols}"
            raise click.UsageError(f"{scenario} is for a map of {sizes}.")
        fields["agents"] = [{"start": entry.start, "goal": entry.goal} for entry in entries]
    rules: Any = flags.given_among(rule_flags, values)
    with showing_progress():
        plan = board.fleet(**fields, rules=rules)
        if picture := values["picture"]:
            _save(picture, plan._picture(_format_of(picture)))
    if values["json"]:
        click.echo(encode(plan._reply()))
    elif values["cost_only"]:
        click.echo(-1 if plan.cost is None else plan.cost)
    else:
        for number, path in enumerate(plan.paths):
            click.echo(f"{number}: {' '.join(f'{row},{col}' for row, col in path)}")
        for number, steps in enumerate(plan.order or ()):
            for step in steps:
                other, index = step["after"]
                click.echo(f"{number} steps to index {step['index']} once {other} has reached index {index}")
        title, lines = plan_caption(plan._question, plan._found)
        click.echo(". ".join([title, *lines]) + ".")
