"""The verdict on one claim, whose givens are all stated."""
