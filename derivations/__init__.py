"""Audits of particular proofs, built on the public interface of proofcheck."""
