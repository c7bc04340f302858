"""The entry point of the `tracker` command."""

import gc


def main() -> None:
    # Collecting during imports takes a third of a roll's time. `play` and `serve` turn it back on.
    gc.disable()
    from tracker.cli.main import cli

    try:
        cli(prog_name="tracker", windows_expand_args=False)
    finally:
        gc.freeze()  # spares the interpreter one last collection on its way out


if __name__ == "__main__":
    main()
