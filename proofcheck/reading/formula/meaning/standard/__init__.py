"""What notation means by custom where a document does not say. A proof that uses it is conditional."""
