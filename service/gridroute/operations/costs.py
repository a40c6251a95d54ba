"""The operations that give costs without routes: a matrix and a field."""

from gridroute import search
from gridroute.model.budget import Budget
from gridroute.model.cost_field import CostField
from gridroute.model.earth import import_rasterio
from gridroute.model.questions import FIELD_FILES, FieldQuestion, MatrixQuestion
from gridroute.model.snapping import snapped_field
from gridroute.operations.context import Context, read_request, refuse_field
from gridroute.operations.encoding import Reply, costs_json
from gridroute.operations.field_replies import field_file, field_reply
from gridroute.schemas import problems, requests
from gridroute.schemas.problems import Fields
from gridroute.search.queries.costs import CostTable, is_by_columns

BYTES_PER_COST = 8  # of a field's reply, on average
_NO_TRAFFIC = "avoid works in a solve or a batch, but not in a matrix or a field."


def read_matrix(body: object, context: Context) -> tuple[MatrixQuestion, Budget]:
    refuse_field(body, "avoid", _NO_TRAFFIC)
    given, board, budget = read_request(requests.MatrixRequestSchema, body, context)
    with budget.applied():
        return problems.matrix_question(given, board, context.limits), budget


def sources_to_keep_together(body: Fields, context: Context) -> int:
    """How many a job's chunk should have at least. Each chunk would repeat the searches from the targets."""
    sources, targets = body["sources"], body["targets"]
    question, _ = read_matrix({**body, "sources": sources[:1], "targets": targets[:1]}, context)
    return len(sources) if is_by_columns(question, len(sources), len(targets), is_job=True) else 1


def find_matrix(body: object, context: Context) -> tuple[CostTable, Budget]:
    question, budget = read_matrix(body, context)
    with budget.applied():
        found = search.matrix(question, budget, context.threads, context.slice_seconds)
    context.explored.append((found.algorithm, found.explored_states))
    return found, budget


def matrix(body: object, context: Context) -> Reply:
    return matrix_reply(*find_matrix(body, context))


def matrix_reply(found: CostTable, budget: Budget) -> Reply:
    return {
        "costs": costs_json(found.costs, budget),
        "blocked_sources": found.blocked_sources,
        "blocked_targets": found.blocked_targets,
        "explored_states": found.explored_states,
        **snapped_field(found.snapped),
    }


def read_field(body: object, context: Context) -> tuple[FieldQuestion, Budget]:
    refuse_field(body, "avoid", _NO_TRAFFIC)
    given, board, budget = read_request(requests.FieldRequestSchema, body, context)
    if given.get("format") == "geotiff":
        import_rasterio("Writing a GeoTIFF", "/format")  # so that no search is lost to its absence
    if given.get("format") != "sparse":
        context.limits.check(
            "max_reply_bytes", board.rows * board.cols * BYTES_PER_COST, "bytes in the reply"
        )
    with budget.applied():
        return problems.field_question(given, board, context.limits), budget


def find_field(body: object, context: Context) -> tuple[FieldQuestion, CostField, Budget]:
    question, budget = read_field(body, context)
    with budget.applied():
        found = search.cost_field(question, budget)
    context.explored.append((found.algorithm, found.explored_states))
    return question, found, budget


def cost_field(body: object, context: Context) -> Reply | bytes:
    """Bytes if the format is one of FIELD_FILES."""
    question, found, budget = find_field(body, context)
    if question.format not in FIELD_FILES:
        return field_reply(found, question.format, budget)
    content = field_file(found, question.board, question.format, budget)
    budget.check_reply(len(content))
    return content
