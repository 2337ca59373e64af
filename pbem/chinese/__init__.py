"""Mail commands and answers in Chinese: each is read as the English one, and written from it."""
