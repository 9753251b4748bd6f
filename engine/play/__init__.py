"""How a typed line reaches the journal: the referee decides it with the table's dice, and the writer stores it."""
