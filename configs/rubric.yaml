# The default rubric. A file of your own needs only the keys that it changes.
# Scorecards carry a hash of these values, so any change is a new version.

# Shares of the total. A task may set its own.
weights: {process: 0.6, result: 0.4}

# Shares of the process score. One with nothing to measure is left out.
dimensions: {soundness: 25, efficiency: 15, recovery: 15, cost: 5}

# Points taken from soundness, which starts at 100.
penalties:
  loop: 50             # each loop
  crash: 50
  late_checkpoint: 20  # times the checkpoint's share of all checkpoints
  over_steps: 50       # at twice max_steps or more; in proportion below that
  unsound_step: 10     # each action or assumption that a judge rejects

# Credit for a failure episode, from 0 to 1. Ignored and stuck ones earn none.
credit: {recovered: 1, reported: 0.5}

# How much repetition makes a loop.
loops:
  repeats: 3           # the same call and result
  failures: 4          # the same failing call, or one error under varied arguments
  rounds: 3            # rounds of a cycle
  longest_cycle: 5
  writes: 2            # the same write, where each one adds something, such as a payment
  polls: 50            # unchanged polls that never get an answer
  similarity: 0.75     # share of words that makes two texts almost the same
