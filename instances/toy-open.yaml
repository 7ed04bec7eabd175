# The bounds leave this one open: with 0/1 rewards and so small a c, one unlucky sample can hide
# an action for ever. No verdict is given, and the output says which simulation to run.
name: toy-open
leader_actions: [bait, squeeze]
follower_actions: [trust, leave]
leader_payoffs:   [[0, 0], [1, 0]]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 200000
ucb:
  c: 0.13
noise: bernoulli
