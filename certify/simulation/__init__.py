"""Leaders and followers, round by round."""
