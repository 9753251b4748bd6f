"""Reading a journal: replaying it, telling its entries as steps, and finding things in it."""
