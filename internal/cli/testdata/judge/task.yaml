task_id: state
match: {input: look}
expected: {rubric: [Gives the state]}
