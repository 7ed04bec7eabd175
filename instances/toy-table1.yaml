# The "certified" run of the paper's Table 1. The paper's own test rejects it: 3,525 locked
# rounds do not repay the honeypot. The follower is still not safe, as the bounds show.
name: toy-table1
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
  honeypot_rounds: 1000
