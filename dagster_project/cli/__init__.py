"""The `hypocast` command. Each subcommand has a module, which is imported only when it is used."""

import importlib
import sys

import click

from hypocast.errors import HypocastError

_SECTIONS = {
    "Start": {
        "demo": "Create a simulated study, run it and print its findings.",
        "init": "Write a commented study.yaml.",
        "doctor": "Send one tiny request to each model and service.",
    },
    "Run": {
        "plan": "Show what `run` would make, call and cost. Calls nothing.",
        "run": "Make what is missing or stale.",
        "status": "Show partitions, checks and spend.",
        "ui": "Open the Dagster UI, with its daemon.",
        "recheck": "Look again for early preprints and retractions.",
        "quarantine": "Mark calls as tainted, so that they are asked again.",
    },
    "Read": {
        "sql": "Query the tables.",
        "analyze": "Compute the statistics and report of a results folder.",
        "audit": "Have a person score a blind sample of hypotheses.",
        "power": "Find how many tasks a wanted precision takes.",
    },
    "Follow up": {
        "shortlist": "Rank a lab's own hypotheses or open questions.",
        "register": "Freeze a selection list for follow-up.",
        "follow": "Assess new publications against the registry.",
        "record": "Add a lab result, or correct an assessment.",
        "verify": "Check that the registry, or an export, is unchanged.",
    },
    "Move": {
        "export": "Write a results folder with its report and checksums.",
        "import": "Make a cohort from a results folder.",
        "backup": "Copy all that cannot be recomputed.",
        "cluster": "Run a study on several machines.",
        "simulate": "Serve the simulator on loopback.",
    },
}
_SUMMARIES = {name: text for section in _SECTIONS.values() for name, text in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        module = "importing" if cmd_name == "import" else cmd_name
        command: click.Command = importlib.import_module(f"{__name__}.{module}").command
        if not (command.help or "").startswith(_SUMMARIES[cmd_name]):
            command.help = f"{_SUMMARIES[cmd_name]}\n\n{command.help or ''}"
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), text) for name, text in section.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except HypocastError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f": {error.filename}" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{place}") from None
        except KeyboardInterrupt:
            click.echo("\nStopped. Every reply that had returned is stored.", err=True)
            sys.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hypocast")
def main() -> None:
    """Measure how often language models foresee new papers, and whether their forecasts pick out
    the right hypotheses."""
