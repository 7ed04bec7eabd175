# Five patrols cover 30 invented targets. There are 142,506 assignments, and none is listed.
name: harbour
leader_name: the patrol
follower_name: the smuggler
security:
  resources: 5
  targets: harbour-targets.csv
horizon: 100000
ucb: {c: 2}
