"""Use cases. Mail, form, API and command line all come here, and hold no rule of their own."""
