"""An invented literature and simulated models behind the services' real wire formats."""
