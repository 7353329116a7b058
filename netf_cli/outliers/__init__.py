"""How odd each series is, among the others or beside normal ones."""
