"""Where the scopes of a text begin and end."""
