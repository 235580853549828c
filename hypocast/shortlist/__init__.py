"""A lab's own hypotheses or open questions, put to the study's selection rule."""
