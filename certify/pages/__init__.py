"""What all output shares: numbers in words, page blocks, plot style, HTML and Markdown."""
