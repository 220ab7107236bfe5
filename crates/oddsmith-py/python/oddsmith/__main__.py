"""The `oddsmith` command, for those who have the wheel and no Rust."""

import signal
import sys

from ._engine import run


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's own handler would only take note of Ctrl-C until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
