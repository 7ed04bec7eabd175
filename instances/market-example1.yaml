# Example 1 of "Strategic Linear Contextual Bandits". The first seller is worth 1 in half of the
# rounds and 0 in the others, and always reports 1/2. GGTM cannot tell, and loses T/8.
kind: market
name: example 1
horizon: 100000
theta: [1]
noise: bernoulli
learner: ggtm
sellers:
  - {name: uneven, features: [1], in_stock: 0.5, strategy: average}
  - {name: steady, features: [0.25]}
