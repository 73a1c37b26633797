"""How many processes a command can keep busy."""

import os

import click


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes.  [default: one a core]"
)
