"""Groups of copies as people read them."""

from collections.abc import Iterator

from faultrank.features.copies import CopyListing
from faultrank.output.terminal import LINE_WIDTH, dim, heading, safe, shorten, width
from faultrank.signals.copies import Copies
from faultrank.wording import counted

_MEMBERS_ON_SCREEN = 6


def copies_lines(listing: CopyListing) -> Iterator[str]:
    groups, listed = listing.groups, listing.listed
    if not groups:
        yield "No copies found."
        return
    part = f"The top {len(listed):,} of " if len(listed) < len(groups) else ""
    yield heading(f"{part}{counted(len(groups), 'group')} of copies, by the lines that they repeat")
    digits = len(str(len(listed)))
    for number, group in enumerate(listed, start=1):
        yield ""
        yield heading(f"{number:>{digits}}  {_title(group)}")
        members = _members(listing, group, LINE_WIDTH - digits - 2)
        yield from (" " * (digits + 2) + line for line in members)
    yield ""
    yield dim("A percentage is how alike a function and the first are, names and literals aside.")
    rows = [row for group in listed for row in group.rows]
    if len(set(rows)) < len(rows):
        yield dim("Some functions are in several groups, so the savings may not add up.")
    if part or (listing.top and any(len(group.rows) > _MEMBERS_ON_SCREEN for group in listed)):
        yield dim("For every group and function, add --top 0.")


def _title(group: Copies) -> str:
    count, repeated = len(group.rows), f"about {counted(group.repeated, 'line')} to save"
    if not group.is_whole:
        return f"{count:,} functions share a block: {repeated} by extracting it"
    kind = "copies" if group.twins[-1].similarity == 1 else "near copies"
    return f"{count:,} {kind}: {repeated} by merging them"


def _members(listing: CopyListing, group: Copies, cells: int) -> Iterator[str]:
    functions = listing.functions
    twins = sorted(group.twins, key=lambda twin: not listing.shown[twin.row])
    members = [(group.row, "", group.twins[-1].their_lines)]
    members += [(twin.row, f"{twin.similarity:.0%}", twin.lines) for twin in twins]
    shown = members[:_MEMBERS_ON_SCREEN] if listing.top else members
    for row, share, (first, last) in shown:
        name = shorten(functions["name"][row], cells - 6)
        place = safe(f"{functions['path'][row]}:{first}-{last}")
        if width(f"{name}  {place}") <= cells - 6:
            yield f"{share:>4}  {name}  {dim(place)}"
        else:
            yield from (f"{share:>4}  {name}", f"{'':4}  {dim(place)}")
    if len(shown) < len(members):
        yield dim(f"{'':4}  and {len(members) - len(shown):,} more")
