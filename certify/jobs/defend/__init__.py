"""`certify defend`: the owner's learner beside the alternatives, and which one to run."""
