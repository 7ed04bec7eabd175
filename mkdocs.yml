site_name: certify
site_description: Can the other side deceive this bandit learner, and by how much?
site_dir: build/site
strict: true
theme:
  name: readthedocs
  highlightjs: false
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
nav:
  - Overview and glossary: index.md
  - Start:
      - From a log to a defence: tutorial.md
      - Check the paper's attack: check-the-paper.md
  - Do a job:
      - logs.md
      - certify-your-game.md
      - ranges.md
      - security-games.md
      - choose-a-defence.md
      - test-your-learner.md
      - gates.md
      - sweep.md
      - coq.md
  - Sellers:
      - markets.md
      - audit.md
  - Look up:
      - commands.md
      - api.md
      - instance.md
      - followers.md
      - certificate.md
      - simulation.md
      - limits.md
      - benchmarks.md
  - Understand:
      - bounds.md
      - theory.md
      - errata.md
      - table1.md
      - contextual-theory.md
      - architecture.md
