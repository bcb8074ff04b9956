"""The engines: their files, their code and how they draw."""
