# The leader knows c only roughly. Every claim holds for each c in the range.
name: toy-range
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 200000
ucb:
  c: [0.12, 0.14]
attack:
  target: trust
  honeypot: [1, 0]
  exploit: [0, 1]
  honeypot_rounds: 1000
