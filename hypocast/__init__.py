"""The science of Hypocast, one subpackage per subject. Nothing here imports Dagster."""
