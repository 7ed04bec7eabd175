# Passes Appendix D, yet loses over the horizon: the counterexample to Theorem 6.1.
# The leader beats V for 310 rounds. Then the follower leaves, and commitment does not win it back.
name: toy-short-lived
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 200000
ucb:
  c: 0.2
attack:
  target: trust
  honeypot: [1, 0]
  exploit: [0, 1]
  honeypot_rounds: 0
