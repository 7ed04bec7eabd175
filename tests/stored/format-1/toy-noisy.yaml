# The toy game with noisy rewards. Every claim holds with probability 0.95, and the lock-in is a
# lower bound. At σ = 0.05 the attack is rejected, and the output gives a σ that it survives.
name: toy-noisy
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 200000
ucb:
  c: 0.13
noise: {sigma: 0.0001, delta: 0.05}
attack:
  target: trust
  honeypot: [1, 0]
  exploit: [0, 1]
  honeypot_rounds: 1000
