# An instance for certify. Edit it, then run `certify check` or `certify report` on this file.
# A number means exactly what you type: 0.45, 1/3, 2e5 and 200_000 are all exact.
name: my-game

# Your own words for the output, if you like:
#   leader_name: the supplier
#   follower_name: our buyer
#   unit: orders

# The leader is the other side, who knows the game. The follower is your learner.
# Each row is an action of the leader, each column an action of the follower.
leader_actions: [bait, squeeze]     # names are optional
follower_actions: [trust, leave]
leader_payoffs:
  - [0, 0]
  - [1, 0]
follower_payoffs:
  - [1, 0]
  - [0.45, 0.55]

# A payoff may be a range, such as 0.4..0.5. To widen them all:
#   uncertainty: {follower: 0.005, leader: 10%}
# Or name files, by paths that start in this file's folder:
#   leader_payoffs: leader.csv
#   follower_payoffs: follower.csv
# Or, in place of both matrices, a Gambit file:
#   game: duopoly.nfg
#   leading_player: 2
# For a security game, see `certify init --example security`.

horizon: 200_000                    # T, the number of rounds

# The follower plays the action with the largest  mean + c * sqrt(ln t / plays).
ucb:
  c: 0.13                           # or sqrt(2), or a range such as [0.12, 0.14]
# For a library's learner, write in place of c:
#   ucb: {library: river, delta: 1}
#   ucb: {library: mabwiser, alpha: 1}
# For another kind of learner, write in place of ucb:
#   follower: {kind: epsilon-greedy, epsilon: 0.1}

# Rewards are exact unless you add one of these:
#   noise: bernoulli
#   noise: {sigma: 0.01, delta: 0.05}

# For a follower that has played already, its plays and mean reward per action:
#   history: {counts: [100, 100], means: [0.7, 0.3]}

# The honeypot attack on UCB is searched for. Give any of its parts to hold them fixed:
#   attack:
#     target: trust
#     honeypot: [1, 0]
#     exploit: [0, 1]
#     honeypot_rounds: 1000
