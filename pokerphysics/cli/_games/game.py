"""``pokerphysics game``: a group of commands, one for each game."""

import typer

from pokerphysics.cli._games import cards, continuous, push_fold, river

command = typer.Typer(
    help="Solve a model poker game exactly, a real river, or hold'em shove-or-fold.\n\n"
    "Example: `pokerphysics game von-neumann --bet 1/2`"
)
command.command("von-neumann")(continuous.von_neumann)
command.command("newman")(continuous.newman)
command.command("borel")(continuous.borel)
command.command("first-all-in")(continuous.first_all_in)
command.command("push-fold")(push_fold.push_fold)
command.command("one-card")(cards.one_card)
command.command("kuhn")(cards.kuhn)
command.command("polarised")(river.polarised)
command.command("river")(river.river)
