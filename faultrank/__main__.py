"""Where the command starts. It imports nothing before it is ready for Ctrl-C."""

import sys

EXIT_INTERRUPTED = 130


def main() -> None:
    try:
        from faultrank.cli import run_program

        sys.exit(run_program())
    except KeyboardInterrupt:
        print("faultrank: interrupted", file=sys.stderr)
        sys.exit(EXIT_INTERRUPTED)


if __name__ == "__main__":
    main()
