"""The list of commands. A command's module is imported only when it is used, which keeps start-up short."""

from collections import UserDict
from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

import click
from click.shell_completion import CompletionItem

from tracker.language.repairs import repaired

SECTIONS = ("Set up", "Play", "Fight", "The story", "The record", "Hand out and keep")
SET_UP, PLAY, FIGHT, STORY, RECORD, KEEP = SECTIONS


class Listing(NamedTuple):
    section: str
    name: str
    module: str
    summary: str


def listed_in(package: str, *rows: tuple[str, str, str, str]) -> list[Listing]:
    return [Listing(section, name, f"{package}.{module}", summary) for section, name, module, summary in rows]


LISTINGS = listed_in(
    "tracker.language.commands",
    (SET_UP, "character", "sheets.characters", "Add, change and look at characters."),
    (SET_UP, "miracle", "sheets.kit", "Talent powers, each rolled alone."),
    (SET_UP, "spell", "sheets.kit", "Lenga spells."),
    (SET_UP, "weapon", "sheets.kit", "Weapons. Everyone also has a punch."),
    (SET_UP, "armor", "sheets.kit", "Armour, by location."),
    (SET_UP, "gear", "sheets.tallies", "What a character carries, and how many."),
    (SET_UP, "counter", "sheets.tallies", "Running totals of your own, such as Life."),
    (SET_UP, "rules", "house", "Show or set the house rules."),
    (PLAY, "roll", "throwing.rolling", "Roll an action, or several at once."),
    (PLAY, "cast", "throwing.casting", "Cast a Lenga spell, and pay its mana."),
    (PLAY, "contest", "throwing.contests", "Roll two sides against each other."),
    (PLAY, "dice", "throwing.plain", "Throw plain dice, for damage or a table."),
    (PLAY, "condition", "sheets.tallies", "Passing states, such as Pinned."),
    (PLAY, "rest", "sheets.tallies", "Recover Will, Shock and mana overnight."),
    (PLAY, "odds", "throwing.odds", "The exact chances of a throw. Nothing is logged."),
    (STORY, "session", "sessions", "Start, end, name and list sessions."),
    (STORY, "scene", "story", "Begin a scene, which is a heading in the recap."),
    (STORY, "note", "story", "Write a note, in Markdown if you like."),
    (PLAY, "call", "throwing.calls", "Call on the seats for a roll."),
    (FIGHT, "fight", "combat.fights", "Start, join and end a fight, or show its board."),
    (FIGHT, "declare", "combat.fights", "Say what a character will do in the next round."),
    (FIGHT, "round", "combat.fights", "Roll every declaration, and resolve the round."),
    (FIGHT, "cover", "combat.fights", "Put a character behind cover, or take them out."),
    (FIGHT, "wills", "combat.wills", "Settle a Contest of Wills."),
    (FIGHT, "wound", "sheets.wounds", "Mark damage on a location, ignoring armour."),
    (FIGHT, "heal", "sheets.wounds", "Clear wound boxes."),
    (RECORD, "log", "log", "Show the log, oldest first."),
    (STORY, "find", "notebook", "Search the notebook, the sheets and the log."),
    (STORY, "page", "notebook", "The notebook's places, factions, threads, items and lore."),
    (STORY, "prep", "notebook", "Write a secret note that belongs to no session."),
    (RECORD, "undo", "corrections", "Take back your last command, with what it changed."),
    (RECORD, "void", "corrections", "Strike out an entry, and give back what it changed."),
    (RECORD, "unvoid", "corrections", "Restore a void entry, and its changes."),
    (RECORD, "amend", "corrections", "Correct an entry."),
    (RECORD, "reveal", "corrections", "Let the players see a secret entry."),
    (RECORD, "hide", "corrections", "Make an entry secret."),
    (RECORD, "star", "corrections", "Put an entry among the recap's highlights."),
    (RECORD, "luck", "throwing.odds", "Compare successes with what the dice promised."),
)
"""The commands that every front end takes. None of them reads or writes a file."""


class _LazyCommands(UserDict[str, Any]):
    """Holds each command's listing, and gives the command."""

    def __getitem__(self, name: str) -> click.Command:
        members = vars(import_module(self.data[name].module)).values()
        return next(own for own in members if isinstance(own, click.Command) and own.name == name)


class Grammar(click.Group):
    def __init__(self, *args: Any, listings: Iterable[Listing], **settings: Any) -> None:
        self.listings = {
            own.name: own for own in sorted(listings, key=lambda own: SECTIONS.index(own.section))
        }
        settings["context_settings"] = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__(*args, **settings)
        self.commands = _LazyCommands(self.listings)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, repaired(args))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in SECTIONS:
            if rows := [
                (f"{own.name:<9}", own.summary) for own in self.listings.values() if own.section == section
            ]:
                with formatter.section(section):
                    formatter.write_dl(rows)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        found = (own for own in self.listings.values() if own.name.startswith(incomplete))
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(own.name, help=own.summary) for own in found), *options]


def example(*lines: str) -> str:
    """The end of a command's help."""
    title = "Examples" if len(lines) > 1 else "Example"
    return f"\b\n{title}:\n" + "\n".join(f"  tracker {line}" for line in lines)


GRAMMAR = Grammar("tracker", listings=LISTINGS)
