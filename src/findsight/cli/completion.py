"""The command that teaches a shell to complete the others."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options.

    Load it from your shell's start-up file.

    \b
    Example: eval "$(findsight completion bash)"
    Example: findsight completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    print(completer(context.find_root().command, {}, "findsight", "_FINDSIGHT_COMPLETE").source())
