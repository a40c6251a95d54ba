"""One module for each group of routes. The `blueprint` of every module here is registered."""
