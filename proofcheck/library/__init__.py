"""Notions, laws and models as rows of data, and the small language in which the rows are written."""

from proofcheck.library.rows import Law, Member, NotionRow, laws, members, notions

__all__ = ["Law", "Member", "NotionRow", "laws", "members", "notions"]
