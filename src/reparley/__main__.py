"""`python -m reparley` is the command line."""

from reparley.cli import main

main()
