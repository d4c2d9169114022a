package scoring

// checkTask scores the run against its task.
func (r *review) checkTask() {
	t := r.task
	if t == nil {
		return
	}
	r.card.Task = &TaskInfo{ID: t.ID, Name: t.Name, Hash: t.Hash, Category: t.Category, Difficulty: t.Difficulty.Tier()}
}
