"""The subcommands. Each module has `add_parser(commands)`, whose parser sets `run`."""
