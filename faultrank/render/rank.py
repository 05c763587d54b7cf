"""A ranking as people read it."""

from collections.abc import Iterator

from faultrank.features.rank.groups import Group, Grouping
from faultrank.features.rank.listing import Listing
from faultrank.features.rank.ranking import Ranking
from faultrank.output.terminal import LINE_WIDTH, align, dim, heading, shorten, width
from faultrank.wording import counted, plural

_WIDEST_GROUP = 50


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


def grouping_lines(grouping: Grouping) -> Iterator[str]:
    ranking, groups, by = grouping.ranking, grouping.groups, grouping.by
    has_fixes = groups[0].expected_fixes is not None
    order = "most expected fixes" if has_fixes else "most flagged"
    part = f"; the top {len(groups):,} of {grouping.out_of:,}" * (len(groups) < grouping.out_of)
    yield heading(
        f"{counted(int(ranking.shown.sum()), ranking.level)} by {by}, {order} first{part}"
    )
    yield ""
    columns = [
        [by, *map(_group_name, groups)],
        [plural(ranking.level), *(f"{len(group.rows):,}" for group in groups)],
        ["flagged", *(f"{group.flagged:,}" for group in groups)],
    ]
    if has_fixes:
        columns.append(["expected fixes", *(f"{group.expected_fixes:,.1f}" for group in groups)])
    if any(group.coverage is not None for group in groups):
        shares = ("-" if group.coverage is None else f"{group.coverage:.0%}" for group in groups)
        columns.append(["coverage", *shares])
    head, *lines = align(zip(*columns, strict=True), range(1, len(columns)))
    yield heading(head)
    for line, group in zip(lines, groups, strict=True):
        names = [
            f"{name} (#{ranking.rank[row]:,})"
            for name, row in zip(group.riskiest, group.rows, strict=False)
        ]
        while len(names) > 1 and width(", ".join(names)) > LINE_WIDTH - 2:
            names.pop()
        yield from (line, "  " + dim(shorten(", ".join(names), LINE_WIDTH - 2)))
    yield ""
    notes = [f"Under each {by} are its riskiest {plural(ranking.level)}."]
    notes += ["Fixes are those of the coming year."] * has_fixes
    yield dim(" ".join(notes))
    if by == "folder":
        yield dim("To look inside one, run: faultrank rank FOLDER, with or without --by folder")
    elif sum(len(group.rows) for group in groups) > ranking.shown.sum():
        yield dim(f"A {ranking.level} with several owners counts for each.")


def _group_name(group: Group) -> str:
    return shorten(group.name + " (its own files)" * group.is_remainder, _WIDEST_GROUP)
