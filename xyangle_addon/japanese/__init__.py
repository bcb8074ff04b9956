"""Japanese for the interface and its messages, by English text. Model-translated."""
