"""`proofcheck lsp`: a language server that checks the text in the editor, saved or not."""
