"""`proofcheck review`: marking a grade folder in the browser."""
