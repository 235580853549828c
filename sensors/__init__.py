"""What starts runs. Sensors decide when; they hold no science."""
