"""The verb `reveal`, and the ways in which each kind of secret is made public."""
