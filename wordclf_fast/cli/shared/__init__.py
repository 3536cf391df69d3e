"""What the commands have in common."""

from wordclf_fast.cli.shared.messages import ERROR, print_json, report, show_progress
from wordclf_fast.cli.shared.options import add_options, read_recipe, size
from wordclf_fast.cli.shared.output import check_output
from wordclf_fast.records.console import printable

__all__ = [
    "ERROR",
    "add_options",
    "check_output",
    "print_json",
    "printable",
    "read_recipe",
    "report",
    "show_progress",
    "size",
]
