"""Numbers as options take them."""

import click


class Integer(click.IntRange):
    name = "integer"  # or click says that `5%` is no valid "integer range"
