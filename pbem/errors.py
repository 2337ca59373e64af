"""The one error that use cases raise for a request that they will not carry out."""


class Refusal(Exception):
    """Its text names the cause and the fix, and is fit to show to whoever asked."""
