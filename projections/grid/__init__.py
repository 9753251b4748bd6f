"""How walls lie on the grid. The map's drawing and the engine's geometry share it, so a wall is drawn where it stops."""
