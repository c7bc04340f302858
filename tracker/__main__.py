"""The entry point of the `tracker` command."""

import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # Collecting during imports takes a third of a roll's time. It resumes once a campaign is open.
    gc.disable()
    from tracker.cli.main import cli

    try:
        cli(prog_name="tracker", windows_expand_args=False)
    except SystemExit as finished:
        # The command has closed all that it opened. Taking the interpreter apart would add a tenth again.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):  # a failed write has been reported already
                stream.flush()
        os._exit(int(finished.code or 0))


if __name__ == "__main__":
    main()
