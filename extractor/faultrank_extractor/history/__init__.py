"""Which commits changed each definition's own code.

A commit leaves *marks* on the lines that it changed, and each later commit's hunks carry them
along. So no old file is parsed: the marks end up in today's files, whose definitions are known.
"""
