"""Measurements. Each figure is a ratio within one run; docs/performance.md gives the commands."""
