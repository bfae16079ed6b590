"""Processes that can be stopped, so that one step cannot cost the whole run."""
