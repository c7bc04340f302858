"""Arguments as a hurried GM types them, put as the commands expect them. Nothing here guesses."""

import re
from collections.abc import Sequence

_FACE = re.compile(r"10|[0-9]")
_SPELLINGS = {"armour": "armor", "char": "character"}


def mended(arguments: Sequence[str]) -> list[str]:
    """Join what a space has parted, and move `--db` to the front. Words after `--` are left alone."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    words: list[str] = []
    for word in arguments[:end]:
        option, last = ["", "", *words][-2:]
        if (glue := _glue(option, last, word)) is None:
            words.append(word)
        else:
            words[-1] = last.rstrip(glue) + glue + word
    db: list[str] = []
    if "--db" in words[:-1]:
        at = words.index("--db")
        db, words = words[at : at + 2], words[:at] + words[at + 2 :]
    command = [_SPELLINGS.get(word, word) for word in words[:1]]
    return [*db, *command, *words[1:], *arguments[end:]]


def _glue(option: str, last: str, word: str) -> str | None:
    """What joins `word` to the `last` one, if they are one thing."""
    if option in ("--dice", "--wiggle", "--effect-dice"):  # --dice 5 4 2
        faces = last.rpartition("=")[2].rstrip(",").split(",")
        return "," if all(_FACE.fullmatch(face) for face in [*faces, word.rstrip(",")]) else None
    if option in ("--target", "-t", "--character"):  # --target guard 1
        return " " if word.isdigit() and not last[-1:].isdigit() else None
    if option in ("--called", "--on"):  # --called left arm
        return " " if word.lower() in ("arm", "leg") else None
    return None
