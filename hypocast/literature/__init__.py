"""Papers, the services that know them, and their earlier versions."""
