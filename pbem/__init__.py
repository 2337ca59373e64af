"""The play-by-email service. Its public interface is the command line, the mail and the routes."""

__all__: list[str] = []
