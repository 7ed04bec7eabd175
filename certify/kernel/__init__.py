"""The trusted checker. `verify` is its interface; each claim has a file of its own.

docs/certificate.md specifies the claims, and proofs/ proves the lemmas that the checks lean on.
"""

from certify.kernel.claims import verify as verify
