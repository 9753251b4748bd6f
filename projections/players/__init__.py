"""What players may know. Each part is built afresh from an allow-list, and `view.py` puts them together."""
