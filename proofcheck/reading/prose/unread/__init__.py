"""What words that the grammar did not take may do to the text around them."""
