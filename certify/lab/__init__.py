"""Leaders and followers, played round by round."""
