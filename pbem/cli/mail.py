"""`pbem mail`."""

from pbem.cli import LazyGroup

mail = LazyGroup(
    {
        "deliver": ("pbem.cli.mailbag:deliver", "Take one mail from standard input."),
        "explain": ("pbem.cli.explain:explain", "Show how mail files are read."),
        "log": ("pbem.cli.mailbag:log", "List recent mail, and what became of it."),
        "resend": ("pbem.cli.mailbag:resend", "Send a failed mail again."),
        "retry": ("pbem.cli.mailbag:retry", "Read a mail that was set aside again."),
    },
    name="mail",
    help="Deliver, explain and trace mail.",
)
