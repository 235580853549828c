"""Finding the earlier versions of a paper, and the day on which the first became public."""
