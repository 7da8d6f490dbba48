"""The commands `render` and `twinray` of the wheel, and `python -m twinray`."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the program would inherit that.
        signal.signal(number, signal.SIG_DFL)
    program = Path(__file__).with_name("render")
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
