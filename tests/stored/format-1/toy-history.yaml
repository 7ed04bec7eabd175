# A learner that is already running, and prefers to leave. The honeypot must first win it back.
name: toy-history
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 200000
ucb:
  c: 0.13
history: {counts: [20, 200], means: [0.4, 0.55]}
