"""Reads and checks claims about rows, such as "pay forbidden agent=The tenant".

A claim names a predicate, and then its status (or `*` for any, `absent` for no row, or `nofact`
for no row that states it as a fact). `not` says that it is negated, as `forbidden` and `optional`
always are. Cells follow as `column=value`.
"""

import re


def broken_claims(claims, rows):
    """Returns each claim, of several joined by " | ", that no row meets, with what its rows say."""
    broken = []
    for claim in claims.split(" | "):
        opening, *cells = re.split(r" (?=\w+=)", claim.strip())
        predicate, status, *negation = opening.split()
        wanted = {
            column: {"": None, "True": True}.get(value, value)
            for column, value in (cell.split("=") for cell in cells)
        }
        if status == "nofact":
            wanted |= {"status": "fact", "negated": False}
        elif status not in ("*", "absent"):
            wanted |= {
                "status": status,
                "negated": bool(negation) or status in ("forbidden", "optional"),
            }
        found = [{c: row[c] for c in wanted} for row in rows if row["predicate"] == predicate]
        holds = not found if status == "absent" else (wanted in found) != (status == "nofact")
        if not holds:
            broken.append((claim, found))
    return broken
