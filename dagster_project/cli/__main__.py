"""Lets `python -m dagster_project.cli` stand for `hypocast`."""

from dagster_project.cli import main

if __name__ == "__main__":
    main(prog_name="hypocast")
