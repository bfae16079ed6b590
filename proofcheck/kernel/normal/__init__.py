"""The normal form: the laws of algebra that the kernel applies wherever they fit."""
