"""One module per statement, proved about the functions in certify.formulas."""
