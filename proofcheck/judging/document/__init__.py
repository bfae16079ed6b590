"""The verdicts on a document, whose steps take their hypotheses from the text around them."""
