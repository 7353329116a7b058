"""The config, inputs and outputs; and a job for each command, which yields the lines to print."""
