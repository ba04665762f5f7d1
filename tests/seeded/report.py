"""Reads the table that `check` and `convert` print."""

import re

from ir import TARGET_COLUMNS
from judge import FUNCTIONS

COLUMNS = [FUNCTIONS, *TARGET_COLUMNS.values()]


def _weights(report, row):
    heading = re.search(rf"^ +{FUNCTIONS}\b.*", report, re.MULTILINE)[0]
    line = re.search(rf"^{row} +\d.*", report, re.MULTILINE)[0]
    weights = [int(weight) for weight in re.findall(r"\d+ +(\d+) +[\d.]+%", line)]
    printed = [column for column in COLUMNS if column in heading]
    return dict.fromkeys(COLUMNS, 0) | dict(zip(printed, weights, strict=True))


def total_weights(report):
    return _weights(report, "total")


def usable_weights(report):
    unchanged, renamed = _weights(report, "unchanged"), _weights(report, "renamed")
    return {column: unchanged[column] + renamed[column] for column in COLUMNS}


def compares_only_names(check_report):
    return "names" in check_report.splitlines()[0]
