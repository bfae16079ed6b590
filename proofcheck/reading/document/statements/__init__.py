"""Rows and notes made into statements, with what is sure of their symbols."""
