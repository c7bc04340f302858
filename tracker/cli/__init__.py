"""The command line: read the arguments, call `campaign`, show the result.

Modules that define commands import only click at the top, so that `--help` and completion are quick.
"""
