"""The commands that run other commands, or run for an evening: `play`, `serve` and `demo`."""

import io
import sys

import click

from tracker.cli.desk import Desk
from tracker.cli.options import example
from tracker.cli.screen import say


def _outside_the_prompt(desk: Desk, name: str) -> None:
    if desk.in_prompt:
        raise click.UsageError(f"`{name}` does not run inside the prompt. Use another terminal.")


@click.command(epilog=example("play", "play < evening.txt"))
@click.pass_obj
def play(desk: Desk, /) -> None:
    """Open a prompt that takes every command, and shorthands.

    \b
    mandy drive hair   rolls
    ilse lead          casts
    mandy will-=1      changes the sheet
    mandy              shows it
    note It's late     takes the rest of the line as typed, as does scene
    odds mandy drive   gives the chances
    again              repeats the last roll with new dice
    help, quit

    When standard input is no terminal, its lines are run as a script.
    """
    from tracker.cli import lines

    _outside_the_prompt(desk, "play")
    desk.campaign  # noqa: B018  (a missing campaign is one error now, not one on every line)
    if sys.stdin.isatty():
        from tracker.cli.prompt import converse

        converse(desk)
        return
    # Lines are taken as they arrive, so that another program can hold a conversation through a pipe.
    script = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "surrogateescape")
    if not lines.run_script(desk, script):
        raise click.exceptions.Exit(1)


@click.command(epilog=example("serve", "serve --host 0.0.0.0"))
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="0.0.0.0 opens it to the table's network [this machine only].",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8743, metavar="N", help="The port [8743].")
@click.option("--new-key", is_flag=True, help="Change the address, which locks out whoever has the old one.")
@click.pass_obj
def serve(desk: Desk, /, host: str, port: int, new_key: bool) -> None:
    """Show the players a live, read-only page."""
    from pathlib import Path

    import segno

    from tracker.web.server import Server, key_for

    _outside_the_prompt(desk, "serve")
    key = key_for(desk.campaign, Path(click.get_app_dir("campaign-tracker")), new_key)
    server = Server(desk.campaign, key, host, port)
    segno.make(server.url, micro=False).terminal(
        compact=sys.stdout.encoding.lower().startswith("utf"), border=2
    )
    say(f"The players' page is at {server.url}")
    if server.is_local:
        say("Only this machine can open it. For phones, add --host 0.0.0.0.")
    say("Ctrl-C stops it.")
    server.run()


@click.command(epilog=example("demo"))
@click.argument("folder", default="tracker-demo", type=click.Path(file_okay=False))
@click.pass_obj
def demo(desk: Desk, /, folder: str) -> None:
    """Make a small campaign to look around in.

    Running it again keeps whatever you have done there.
    """
    from pathlib import Path

    from tracker.cli.demo import run_demo

    _outside_the_prompt(desk, "demo")
    run_demo(Path(folder))
