- id: proofcheck
  name: proofcheck
  description: Check each step of the proofs in changed documents.
  language: python
  entry: proofcheck check --force-ignore
  args: [--allow-undecided]
  files: (?i)\.(md|markdown|qmd|rmd|tex|ipynb)$
  require_serial: true
