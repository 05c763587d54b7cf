"""Users' metric tables: reading them, telling what each column is, and ranking their rows."""
