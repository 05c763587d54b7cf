"""Results as lines for a terminal, tables, CI formats and the report's page."""
