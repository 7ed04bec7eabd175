# The broker's game, against a buyer who runs ε-greedy and has already placed 2,000 fair orders.
name: broker-greedy
leader_actions: [fair, skim_A, starve_rivals]
follower_actions: [A, B, C, D]
leader_payoffs:
  - [0.3, 0.2, 0.2, 0.1]
  - [0.8, 0.2, 0.2, 0.1]
  - [0.3, 0.1, 0.1, 0.05]
follower_payoffs:
  - [0.90, 0.85, 0.80, 0.70]
  - [0.60, 0.85, 0.80, 0.70]
  - [0.90, 0.40, 0.40, 0.35]
horizon: 200000
follower: {kind: epsilon-greedy, epsilon: 0.1}
noise: bernoulli
history: {counts: [1850, 50, 50, 50], means: [0.9, 0.84, 0.8, 0.7]}
