# For `dagster dev -w workspace.yaml`. HYPOCAST_STUDY names the study; without it, the study in
# the current folder is used, or else the one that `make demo` made.
load_from:
  - python_module:
      module_name: dagster_project.definitions
      location_name: hypocast
