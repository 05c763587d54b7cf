"""Where the command starts. It imports nothing before it is ready for Ctrl-C."""

import sys

EXIT_INTERRUPTED = 130


def main() -> None:
    try:
        import atexit
        import gc

        # A large project is millions of long-lived objects, which the collector would scan in vain.
        gc.set_threshold(1_000_000, 50, 100)
        from faultrank.cli import run_program

        codes: list[int] = []
        atexit.register(_leave, codes)  # before any other, so that it runs last
        codes.append(run_program())
        sys.exit(codes[0])
    except KeyboardInterrupt:
        print("faultrank: interrupted", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)


# CPython keeps frames in chunks of 16 kB, and asks the kernel for one at every call that crosses
# the end of another: a tenth of the commit hook's time. A vast frame gets one with room to spare.
main.__code__ = main.__code__.replace(co_stacksize=1 << 16)


def _leave(codes: list[int]) -> None:
    """Without taking every module and object apart, which takes longer than a small command."""
    import os

    if not codes:
        return
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    except OSError:  # such as a full disk
        if codes == [0]:  # it is yet to be reported, which Python will do
            return
    os._exit(codes[0])


if __name__ == "__main__":
    main()
