"""Boards, rules, problems, results and errors: plain data and the pricing of a route."""
