"""Boards as people have them: values or bytes in, a Board out. Start at `inline` and `files`."""
