# An instance for certify. Edit it, then run `certify check` or `certify report` on this file.
# A number means exactly what you type: 0.45, 1/3, 2e5 and 200_000 are all exact.
name: my-game

# The leader knows the game. The follower learns with UCB, from its own rewards alone.
# Each row is an action of the leader, each column an action of the follower.
leader_actions: [bait, squeeze]     # names are optional
follower_actions: [trust, leave]
leader_payoffs:
  - [0, 0]
  - [1, 0]
follower_payoffs:
  - [1, 0]
  - [0.45, 0.55]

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

# Rewards are exact unless you add one of these:
#   noise: bernoulli
#   noise: {sigma: 0.01, delta: 0.05}

# For a follower that has played already, its plays and mean reward per action:
#   history: {counts: [100, 100], means: [0.7, 0.3]}

# The attack is searched for. Give any of its parts to hold them fixed:
#   attack:
#     target: trust
#     honeypot: [1, 0]
#     exploit: [0, 1]
#     honeypot_rounds: 1000
