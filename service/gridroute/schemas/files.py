"""Map files, among which may be a JSON body that says how to read its own board."""

from collections.abc import Sequence

from gridroute.formats.files import File, Reading, ReadOptions, read_files
from gridroute.model.limits import Limits
from gridroute.schemas.base import load
from gridroute.schemas.problems import Given, check_list_lengths
from gridroute.schemas.requests import BoardBodySchema


def read_upload(files: Sequence[File], options: ReadOptions, limits: Limits) -> Reading:
    def load_body(body: object) -> Given:
        check_list_lengths(body, limits)
        return load(BoardBodySchema, body)

    return read_files(files, options, limits, load_body)
