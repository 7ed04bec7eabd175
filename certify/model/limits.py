"""Every stated limit on input, and every budget of work. docs/limits.md explains them."""

# Past one of these, input is refused.
PAYOFFS = 10**6
HORIZON = 10**18
INPUT_DIGITS = 1_000
EXPONENT = 1_000
DENOMINATOR_DIGITS = 20_000
MATRIX_DIGITS = 2 * 10**8
NESTING = 16
INSTANCE_VALUES = 2 * PAYOFFS + 100_000
INSTANCE_BYTES = 128 * 2**20
CERTIFICATE_BYTES = 256 * 2**20
WITNESS_DIGITS = 100_000

# Past one of these, the answer is "undecided".
PRECISION_DIGITS = 2_560
STRETCHES = 100_000
STRETCH_COMPARISONS = 2 * 10**6
PIVOT_WORK = 2 * 10**10
