"""Events and views in plain English, for mail, pages and the command line."""
