"""What a run hands over: sheets, pages, the gradebook and the autograder."""
