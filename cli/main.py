"""The entry point. It imports nothing until it is ready for Ctrl-C."""

import sys


def main() -> None:
    try:
        from .exit_status import exit_status_of

        status = exit_status_of(_run)
    except KeyboardInterrupt:  # Ctrl-C came before `exit_status_of` had set its own handler
        status = 130
    sys.exit(status)


def _run() -> None:
    import gc

    # Imports make many long-lived objects and little garbage, so collecting them, now or at exit, only costs time.
    gc.disable()
    from .app import load_command

    run = load_command()
    gc.freeze()
    gc.enable()
    run()
