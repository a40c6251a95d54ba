"""Commands for developing the project. They are no part of the package."""
