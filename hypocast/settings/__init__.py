"""What `study.yaml` may say, with the preprint's values as defaults."""
