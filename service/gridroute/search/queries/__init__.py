"""What can be asked of a search. A query asks for the traits that it relies on, and knows no rule."""
