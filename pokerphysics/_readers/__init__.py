"""Readers for chip counts, payouts, blind sheets and counts of players left.

Every file takes one path, in `loading`: from bytes to rows of cells (`formats`), to a table under
its header (`headers`), to plain data (`chips`, `payouts`, `sheets`, `counts`). What the file or
the user states wins. Text with no columns is left to the guesses in each reader's `pasted`.

A reading is certain, and notes say what it left out, or else it is refused. A row leaves a table
through `TextTable.skip`, which keeps its text, and each reader ends by refusing any such aside
that could be one of its rows after all.
"""

from .amounts import parse_amount as parse_amount
from .chips.lists import read_chip_list as read_chip_list
from .chips.lists import read_chip_lists as read_chip_lists
from .counts import read_counts as read_counts
from .formats.source import Source as Source
from .notes import Options as Options
from .notes import Reading as Reading
from .payouts.places import read_payouts as read_payouts
from .sheets.levels import read_levels as read_levels
from .times import parse_duration as parse_duration
from .times import parse_time_of_day as parse_time_of_day
