"""Running states tick by tick, and placing their sprites as the engines do."""
