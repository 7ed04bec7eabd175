# The bounds leave this one open. Rewards are 0 or 1, `leave` always pays something, and c is so
# small that bad luck can hide `trust` for ever. The output names a c that settles the question.
name: toy-open
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0.3], [0.45, 0.55]]
horizon: 200000
ucb:
  c: 0.13
noise: bernoulli
