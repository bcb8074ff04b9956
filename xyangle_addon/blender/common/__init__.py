"""What the other folders share: operators, properties, layout and version differences."""
