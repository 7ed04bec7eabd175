"""The sections that a certificate in coverage form can have. Appendix D's are not among them."""

from certify.kernel.security.bounds import check_bounds as bounds
from certify.kernel.security.commitment import check_robust as robust
from certify.kernel.security.commitment import check_sse as sse
from certify.kernel.security.commitment import check_sse_range as sse_range

__all__ = ["bounds", "robust", "sse", "sse_range"]
