"""The table and the chart."""

import re
from pathlib import Path
from statistics import geometric_mean

from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.races import Heat, Race
from benchmarks.timing import milliseconds

DOCS = Path(__file__).resolve().parents[1] / "docs"
Results = dict[Race, list[Heat]]


def _times(lead: float) -> str:
    return f"{lead:,.0f}" if lead >= 20 else f"{lead:.1f}"


def _against(lead: float, aim: float) -> str:
    return f"{aim:g}" if lead >= aim else f"{aim:g}, **missed**"


def table(results: Results) -> str:
    lines = [
        "| job | board | peer | peer, ms | gridroute, ms | lead | aim |",
        "|---|---|---|--:|--:|--:|---|",
    ]
    for race, heats in results.items():
        for heat in heats:
            job = race.job if heat is heats[0] else ""
            times = f"{milliseconds(heat.peer_seconds)} | {milliseconds(heat.our_seconds)}"
            lead = f"{_times(heat.lead)} | {_against(heat.lead, race.least_lead)}"
            lines.append(f"| {job} | {heat.family} | {heat.peer} | {times} | {lead} |")
        mean = geometric_mean(heat.lead for heat in heats)
        lines.append(
            f"| | **geometric mean** | | | | **{_times(mean)}** | {_against(mean, race.mean_lead)} |"
        )
    return "\n".join(lines)


def draw_chart(results: Results) -> None:
    figure = Figure(figsize=(8, 8), layout="constrained")
    sizes = [len(heats) for heats in results.values()]
    panels = figure.subplots(len(results), sharex=True, height_ratios=sizes, squeeze=False)[:, 0]
    for panel, (race, heats) in zip(panels, results.items(), strict=True):
        # Bars start at 1, so that a loss points left.
        bars = panel.barh(
            [heat.family for heat in heats], [heat.lead - 1 for heat in heats], left=1, color="#2b6cb0"
        )
        panel.bar_label(bars, [_times(heat.lead) for heat in heats], padding=3, fontsize=9)
        rivals = " or ".join(dict.fromkeys(heat.peer for heat in heats))
        panel.set_title(f"{race.job}, against {rivals}", loc="left", fontsize=10, fontweight="bold")
        panel.set_xscale("log")
        panel.margins(x=0.08)
        panel.invert_yaxis()
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].xaxis.set_major_formatter("{x:,.0f}")
    panels[-1].set_xlabel("times faster than the peer (log scale)")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "gridroute"}):
        figure.savefig(DOCS / "performance.svg", metadata={"Date": None, "Creator": None})


def _without_aims(text: str) -> str:
    """Aims are for whoever runs the benchmarks. The page has the figures alone."""
    lines, column = [], None
    for line in re.sub(r" \(aim [^)]*\)", "", text).split("\n"):
        cells = line.split("|")
        column = cells.index(" aim ") if " aim " in cells else column if len(cells) > 1 else None
        lines.append("|".join(cell for number, cell in enumerate(cells) if number != column))
    return "\n".join(lines)


def replace_section(name: str, text: str) -> None:
    """Put `text` between the two `<!-- name -->` lines of the performance page."""
    page, mark = DOCS / "performance.md", f"<!-- {name} -->"
    page.write_text(
        re.sub(
            f"{mark}.*{mark}",
            lambda _: f"{mark}\n{_without_aims(text)}\n{mark}",
            page.read_text(),
            flags=re.S,
        )
    )
