"""A ranking as people read it."""

from collections.abc import Iterator

from faultrank.features.rank.listing import Listing
from faultrank.features.rank.ranking import Ranking
from faultrank.output.terminal import LINE_WIDTH, dim, heading, shorten, width
from faultrank.wording import counted


def ranking_lines(listing: Listing) -> Iterator[str]:
    ranking, rows, budget = listing.ranking, listing.rows, listing.budget
    basis = "metrics" if ranking.predictor == "consensus" else ranking.predictor
    basis += " and recent commits" if ranking.activity else ""
    total = counted(len(ranking.risk), ranking.level)
    part = f"The top {len(rows):,} of" if len(rows) < ranking.shown.sum() else "All"
    if budget:
        lines = f"{ranking.table['sloc'][list(rows)].sum():,} of {counted(budget, 'line')}"
        yield heading(f"{len(rows):,} of {total} to review, best value first: {lines}")
    elif ranking.shown.all():
        yield heading(f"{part} {total}, ranked by {basis}")
    else:
        here = counted(int(ranking.shown.sum()), ranking.level)
        whole = f"ranked among the project's {len(ranking.risk):,} by {basis}"
        yield heading(f"{part} {here} here, {whole}")
    yield ""
    places = list(range(1, len(rows) + 1)) if budget else ranking.rank[rows].tolist()
    digits = len(str(places[-1]))
    for place, row in zip(places, rows, strict=True):
        label = f"{place:>{digits}}{'*' if ranking.flagged[row] else ' '} "
        first, *others = _entry(ranking, row, LINE_WIDTH - len(label))
        if budget:
            cost = counted(int(ranking.table["sloc"][row]), "line")
            others.append(dim(f"{cost} to read; rank {ranking.rank[row]:,} by risk"))
        yield label + first
        yield from (" " * len(label) + line for line in others)
    yield ""
    flagged = "the riskiest tenth" if ranking.predictor == "consensus" else ranking.predictor
    yield dim(f"* flagged ({flagged}). For the whole story, run: faultrank explain NAME")


def _entry(ranking: Ranking, row: int, cells: int) -> Iterator[str]:
    table = ranking.table
    name = shorten(table["name"][row], cells)
    engine = f" ({table['engine'][row]})" if "engine" in table else ""
    line = "" if ranking.level == "file" else f":{table['line'][row]}"
    place = shorten(f"{table['path'][row]}{line}{engine}", cells)
    if ranking.level == "file":
        yield heading(place)
    elif width(f"{name}  {place}") <= cells:
        yield f"{heading(name)}  {dim(place)}"
    else:
        yield from (heading(name), dim(place))
    reasons = ranking.reasons.of(row)
    while len("; ".join(reasons)) > cells:
        reasons.pop()
    yield "; ".join(reasons) or "nothing stands out"
