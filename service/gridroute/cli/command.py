"""What the commands that search share: a file to read, flags in sections, and refusals that name a flag."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import click

from gridroute.cli.flags import READING, RULES, Sections, all_in
from gridroute.cli.wording import explained
from gridroute.model.errors import GridrouteError
from gridroute.runtime.settings import local_limits

PICTURE_SUFFIXES = (".svg", ".png")
TIFF_SUFFIXES = (".tif", ".tiff")
_opened: list[Any] = []  # paths and descriptors


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Of a flag that is given twice, click would keep the last value and say nothing."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for each, count in Counter(given).items():
            has_values = isinstance(each, click.Option) and (not each.is_flag or each.secondary_opts)
            if count > 1 and has_values and not each.multiple:
                raise click.UsageError(f"Give {' or '.join([each.opts[0], *each.secondary_opts])} only once.")
        return super().parse_args(ctx, args)


class SearchCommand(Command):
    def __init__(self, *arguments: Any, sections: Sections, **options: Any) -> None:
        self.sections = sections
        file = click.Argument(
            ["file"], required=False, default="-", type=click.Path(allow_dash=True, path_type=Path)
        )
        super().__init__(*arguments, **options)
        self.params += [*all_in(sections), file]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, flags in self.sections.items():
            with formatter.section(title):
                formatter.write_dl([record for flag in flags if (record := flag.get_help_record(ctx))])

    def invoke(self, ctx: click.Context) -> Any:
        local_limits()  # a bad setting stops the command before it reads anything
        try:
            return super().invoke(ctx)
        except GridrouteError as error:
            raise click.UsageError(explained(error, ctx.params)) from None


def search_command(
    title: str,
    request: list[click.Option],
    output: list[click.Option],
    examples: str,
    rules: list[click.Option] = RULES,
) -> Callable[[Callable[..., None]], SearchCommand]:
    sections = {title: request, "Rules": rules, "Reading the file": READING, "Output": output}
    return click.command(cls=SearchCommand, sections=sections, epilog=examples)


def names_a_tiff(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in TIFF_SUFFIXES


def check_output(flag: str, path: Path | None, suffixes: tuple[str, ...]) -> None:
    """Before the search, so that no long work is lost to a slip in a name."""
    if path is not None and path.suffix.lower() not in suffixes:
        raise click.UsageError(f"{flag}: the file's name must end in {' or '.join(suffixes)}.")
    if path is not None and not path.parent.is_dir():
        raise click.UsageError(f"Cannot write {path}: there is no folder {path.parent}.")


@cache
def _watch_opened_files() -> None:
    """A map names other files, which any reader may open. Python's audit event tells of them all."""
    sys.addaudithook(lambda event, arguments: _opened.append(arguments[0]) if event == "open" else None)


@contextmanager
def reading_inputs(values: dict[str, Any]) -> Iterator[None]:
    """Refuses an output that is, under any name, a file opened in this block or given as standard input."""
    outputs = [path for name in ("output", "picture") if (path := values.get(name)) and path.is_file()]
    if outputs:
        _watch_opened_files()
    _opened.clear()
    yield
    inputs = [path for path in _opened if not isinstance(path, int)]
    with suppress(AttributeError, OSError):  # there may be no standard input
        inputs.append(sys.stdin.fileno())
    for output, source in product(outputs, inputs):
        with suppress(OSError, ValueError):  # a file that was only looked for
            if os.path.samestat(output.stat(), os.stat(source)):  # noqa: PTH116 (it may be a descriptor)
                raise click.UsageError(f"{output} is an input, and would be lost. Write to another file.")
