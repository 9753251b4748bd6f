"""How walls lie on the grid. Drawing and geometry share it, so a wall is drawn where it stops a step."""
