"""Word files, through pandoc."""
