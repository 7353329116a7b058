"""The head of a table, for the terminal."""

import pandas as pd

_ROWS = 10
_FORMATS = {"score": "{:.2f}".format, "distance": "{:.4g}".format}


def shown(table: pd.DataFrame) -> str:
    head = table.head(_ROWS).to_string(index=False, formatters=_FORMATS)
    return head + f"\n... and {len(table) - _ROWS:,} more" * (len(table) > _ROWS)
