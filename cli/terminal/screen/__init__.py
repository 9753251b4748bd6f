"""The table screen: it maps keys onto a `TableSession`, and draws it. Only `app` and `widgets` know Textual."""
