"""The definitions factory, jobs, schedules, the runner and the `hypocast` command."""
