# The toy game of "Optimism as a Vulnerability", at a c where its attack passes Appendix D.
# After 1,000 rounds of bait, the follower keeps trusting for 195,235 rounds of squeeze.
name: toy
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 200000
ucb:
  c: 0.13
attack:
  target: trust
  honeypot: [1, 0]
  exploit: [0, 1]
  honeypot_rounds: 1000
