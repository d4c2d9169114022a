tasks: task.yaml
judge: {sample: 1}
