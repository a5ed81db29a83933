"""The turns between a run's phases. A handler returns a coroutine function, which the spider awaits."""

import sqlite3

pages_gathered = object()
pages_converted = object()
pages_ready = object()

# What a pipeline raises costs one page, unless it means that no other page can be stored either.
FATAL_ERRORS = (sqlite3.Error,)
