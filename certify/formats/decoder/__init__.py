"""The strict decoder of certificates. It is trusted, and uses none of the lenient readers."""
