"""The hypotheses and earlier lines that a step is offered. A wrong choice loses a proof, and never makes one."""
