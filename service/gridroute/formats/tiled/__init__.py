"""Maps from the Tiled editor. Both of its notations become one `TiledMap`, from which the walls are read."""
