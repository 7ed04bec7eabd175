# Three sellers under GGTM. One overstates its value and is removed; one stays just under
# the trigger, and keeps what it gains.
kind: market
name: inflation
horizon: 10000
theta: [0.8, 0.6]
users: positive
noise: {sigma: 0.1}
learner: ggtm
sellers:
  - {name: honest, features: [0.7, 0.3]}
  - {name: brazen, features: [0.2, 0.2], strategy: inflate, by: 0.6}
  - {name: careful, features: [0.3, 0.6], strategy: under-trigger, by: 0.2}
