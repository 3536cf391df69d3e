"""wordclf tune"""

import argparse

import wordclf_fast as wf
from wordclf_fast.cli.shared import (
    add_options,
    check_output,
    print_json,
    read_recipe,
    show_progress,
    size,
)
from wordclf_fast.cli.shared.lists import read_lists
from wordclf_fast.model.frame import write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="word lists, one word a line")
    parser.add_argument("--budget", type=size, required=True, metavar="SIZE")
    parser.add_argument("-o", "--output", default="recipe.json", help="default: recipe.json")
    parser.add_argument("--trials", type=int, default=32, help="default: 32")
    parser.add_argument(
        "-n", "--cases", type=int, default=1_000_000, help="for each fit (default: 1000000)"
    )
    parser.add_argument(
        "--log", metavar="FILE", help="of trials, to resume from (default: OUTPUT.trials)"
    )
    add_options(parser, "--recipe", "--seed", "--plot", "--json", "--encoding")
    add_options(parser, "--column", "--delimiter")


def run(options: argparse.Namespace) -> int:
    log = options.log or f"{options.output}.trials"
    check_output(log, *options.words, options.recipe)
    check_output(options.output, *options.words, log)
    check_output(options.plot, *options.words, options.recipe, log, options.output)
    if options.plot:
        from wordclf_fast.lab import plots

        plots.check_format(options.plot)
    with show_progress() as progress:
        result = wf.tune(
            read_lists(options.words, options).words,
            options.budget,
            recipe=read_recipe(options.recipe),
            trials=options.trials,
            cases=options.cases,
            seed=options.seed,
            log=log,
            progress=progress,
        )
    write_atomically(options.output, [result.recipe.to_json().encode()])
    if options.json:
        print_json(result.to_dict())
    else:
        print(result)
    if options.plot:
        plots.draw_tuning(options.plot, result)
    return 0
