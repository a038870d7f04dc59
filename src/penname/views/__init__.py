"""Results as JSON and as HTML, for the commands, their reports and the local page."""
