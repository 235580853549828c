"""From candidate papers to admitted tasks, with every record accounted for."""
