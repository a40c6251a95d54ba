"""`gridroute fleet`: its help, and the checks that need no board."""

from typing import Any

import click

from gridroute.cli.command import PICTURE_SUFFIXES, check_output, search_command
from gridroute.cli.flags import FILE, RULES, flag, flags_of, switch
from gridroute.model.fleet import FLEET_RULES
from gridroute.schemas.fleets import FleetRequestSchema

EXAMPLES = """\b
Examples:
  gridroute fleet examples/maze.txt --agent 0,0:6,14 --agent 6,14:0,0
  gridroute fleet examples/depot.scen --agents 8 --picture plan.svg
"""
FLEET = flags_of(FleetRequestSchema, "heights")
FLEET_RULE_FLAGS = [each for each in RULES if each.name in FLEET_RULES]
SCENARIO = [
    flag("--agents-file", FILE, "A JSON list of agents, as in a request, in place of --agent."),
    flag("--scenario", FILE, "A Moving AI scenario for the board, in place of --agent."),
    flag(
        "--agents count", click.IntRange(1), "Only the scenario's first K agents. Default: all.", metavar="K"
    ),
]
OUTPUT = [
    switch("--cost-only", "Print the cost alone, or -1 if there is no plan."),
    switch("--json", "Print the reply that POST /v1/fleet would give."),
    flag("--picture", FILE, "Also draw the plan into this .svg or .png file. An SVG moves.", metavar="OUT"),
]


@search_command("Fleet", [*FLEET, *SCENARIO], OUTPUT, EXAMPLES, FLEET_RULE_FLAGS)
def fleet(**values: Any) -> None:
    """Plan paths for many agents at once, on which no two collide.

    It prints each agent's cell at each tick. FILE is as for solve, or a Moving AI scenario (.scen) that
    has its map beside it.
    """
    if values["json"] and values["cost_only"]:
        raise click.UsageError("Give --json or --cost-only, not both.")
    is_scenario = values["file"].suffix.lower() == ".scen"
    if is_scenario + bool(values["scenario"]) + bool(values["agents"]) + bool(values["agents_file"]) != 1:
        raise click.UsageError(
            "Give the agents in one way: --agent R,C:R,C, --agents-file, --scenario, or a .scen as FILE."
        )
    if values["count"] and (values["agents"] or values["agents_file"]):
        raise click.UsageError("--agents needs a scenario.")
    check_output("--picture", values["picture"], PICTURE_SUFFIXES)
    from gridroute.cli.answering import answer_fleet

    answer_fleet(FLEET, FLEET_RULE_FLAGS, values, values["file"] if is_scenario else values["scenario"])
